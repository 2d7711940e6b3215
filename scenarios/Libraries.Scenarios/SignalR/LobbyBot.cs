using Microsoft.AspNetCore.SignalR.Client;

namespace Libraries.Scenarios.SignalR;

/// <summary>A player with Microsoft's SignalR client.</summary>
public sealed class LobbyBot : BotClientBase
{
    private readonly HubConnection _hub;
    private readonly LibraryConnection _link;

    public LobbyBot(BotRuntime runtime, BotConnection connection)
        : base(runtime)
    {
        _hub = runtime.Own(new HubConnectionBuilder().WithUrl(connection.Target, options =>
        {
            options.HttpMessageHandlerFactory = _ => connection.CreateHttpHandler();
            options.WebSocketFactory = async (context, token) => await connection.OpenWebSocket(context.Uri, token);
        }).Build());
        (_link, Chat) = (runtime.TrackConnection("lobby"), new(runtime));
        _hub.Closed += _link.Closed;
        _hub.On<string>("Chat", text => Chat.Publish(text, "lobby/Chat"));
    }

    public StreamSubscription<string> Chat { get; }

    public Task Connect() => _link.Connect(_hub.StartAsync);

    public Task<T> Invoke<T>(string method, params object[] arguments) =>
        Runtime.Call($"lobby/{method}", token => _hub.InvokeCoreAsync<T>(method, arguments, token), arguments);
}
