using Microsoft.AspNetCore.SignalR.Client;

namespace MyGame.Load;

public sealed record ChatMessage(long SenderId, string Text);

// What a scenario can do with one feature of the game, and see of it. Swarm times each method, under a name such as Chat.Login.
public interface IChatModule : IBotModule
{
    long PlayerId { get; }

    ChatMessage? LastMessage { get; }

    StreamSubscription<ChatMessage> Subscription { get; }

    Task Login();

    Task Whisper(long recipientId, string text);
}

// Microsoft's SignalR client, unchanged. The run's target is the address of the hub.
internal sealed class ChatModule : IChatModule
{
    private readonly BotRuntime _runtime;
    private readonly HubConnection _hub;
    private readonly LibraryConnection _link;

    public ChatModule(BotRuntime runtime, BotConnection connection)
    {
        _runtime = runtime;

        // The client uses the bot's sockets, so Swarm counts its bytes and can add network faults. Own closes it when the bot ends.
        _hub = runtime.Own(new HubConnectionBuilder().WithUrl(connection.Target, options =>
        {
            options.HttpMessageHandlerFactory = _ => connection.CreateHttpHandler();
            options.WebSocketFactory = async (context, token) => await connection.OpenWebSocket(context.Uri, token);
        }).Build());

        // A lost connection fails the iteration at once.
        _link = runtime.TrackConnection("chat");
        _hub.Closed += _link.Closed;

        // SignalR raises events on its own threads. Publish takes them to the bot's scheduler, where state needs no lock.
        Subscription = new(runtime);
        Subscription.Listen(message => LastMessage = message);
        _hub.On<ChatMessage>("Whispered", message => Subscription.Publish(message, "chat/Whispered"));
    }

    public long PlayerId { get; private set; }

    public ChatMessage? LastMessage { get; private set; }

    public StreamSubscription<ChatMessage> Subscription { get; }

    public async Task Login()
    {
        await _link.Connect(_hub.StartAsync);
        PlayerId = await _runtime.Call("chat/Login", token => _hub.InvokeAsync<long>("Login", token));
    }

    // Call gives the invocation a row, a timeout and a step in the story of a failure, where its last argument is shown.
    public Task Whisper(long recipientId, string text) =>
        _runtime.Call("chat/Whisper", token => _hub.InvokeAsync("Whisper", recipientId, text, token), new { recipientId, text });
}
