namespace MyGame.Load;

// What a scenario can do with one feature of the game, and see of it. Swarm times each method, under a name such as Chat.Login.
public interface IChatModule : IBotModule
{
    long PlayerId { get; }

    ChatMessage? LastMessage { get; }

    StreamSubscription<ChatMessage> Subscription { get; }

    Task Login();

    Task Whisper(long recipientId, string text);
}

// Methods, push handlers and the scenario take turns on one scheduler, so state needs no lock.
internal sealed class ChatModule : BotClientModuleBase<Chat.ChatClient>, IChatModule
{
    private readonly BotConnection _connection;

    public ChatModule(BotRuntime runtime, BotConnection connection)
        : base(runtime)
    {
        _connection = connection;
        Subscription = new(runtime);
        Subscription.Listen(message => LastMessage = message);
    }

    public long PlayerId { get; private set; }

    public ChatMessage? LastMessage { get; private set; }

    public StreamSubscription<ChatMessage> Subscription { get; }

    public async Task Login()
    {
        var reply = await Client.LoginAsync(new());
        PlayerId = reply.PlayerId;

        // Every later call carries it, as "authorization: Bearer TOKEN".
        _connection.Token = reply.Token;
        await Subscription.Start(Client.Subscribe(new()));
    }

    public async Task Whisper(long recipientId, string text) =>
        await Client.WhisperAsync(new() { RecipientId = recipientId, Text = text });
}
