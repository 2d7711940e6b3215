namespace MyGame.Load;

public sealed record ChatMessage(long SenderId, string Text);

// What a scenario can do with one feature of the game, and see of it. Swarm times each method, under a name such as Chat.Login.
public interface IChatModule : IBotModule
{
    long PlayerId { get; }

    ChatMessage? LastMessage { get; }

    StreamSubscription<Packet> Subscription { get; }

    Task Login();

    Task Whisper(long recipientId, string text);
}

// The run's target is the whole address of the WebSocket, with its path and query.
internal sealed class ChatModule : IChatModule
{
    private readonly BotConnection _connection;
    private MessageConnection<Packet, Packet>? _socket;
    private int _lastId;

    public ChatModule(BotRuntime runtime, BotConnection connection)
    {
        _connection = connection;

        // Handlers run on the bot's scheduler, where state needs no lock.
        Subscription = new(runtime);
        Subscription.Listen(packet =>
        {
            if (packet.Type == "whispered")
            {
                LastMessage = packet.Read<ChatMessage>();
            }
        });
    }

    public long PlayerId { get; private set; }

    public ChatMessage? LastMessage { get; private set; }

    public StreamSubscription<Packet> Subscription { get; }

    public async Task Login()
    {
        _socket = await _connection.Open(new JsonCodec());
        Subscription.Start(_socket);
        PlayerId = (await Request("login")).Read<long>();
    }

    public Task Whisper(long recipientId, string text) => Request("whisper", new { recipientId, text });

    // A request is timed until its answer comes. For a message that gets none, there is Send.
    private Task<Packet> Request(string type, object? data = null)
    {
        var socket = _socket ?? throw new InvalidOperationException("Log in first.");
        var id = ++_lastId;
        return socket.Request(Packet.Of(type, id, data), answer => answer.Id == id);
    }
}
