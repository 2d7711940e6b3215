using Swarm.Abstractions;

namespace Swarm.Bots.Tests.Support;

internal interface IFeedBotModule : IBotModule
{
    List<string> Seen { get; }

    StreamSubscription<string> Subscription { get; }

    FakeStream Stream { get; }

    Task Subscribe();

    Task<int> Count();

    Task Echo(string push);

    Task<T> Run<T>(Func<Task<T>> body);
}

internal sealed class FeedBotModule : IFeedBotModule, IDisposable
{
    private readonly BotContext _bot;

    public FeedBotModule(BotRuntime runtime, BotContext bot)
    {
        _bot = bot;
        Subscription = new(runtime);
        Subscription.Listen(Seen.Add);
    }

    public List<string> Seen { get; } = [];

    public StreamSubscription<string> Subscription { get; }

    public FakeStream Stream { get; private set; }

    public Task Subscribe()
    {
        Stream = new FakeStream(_bot);
        var started = Subscription.Start(Stream.Call);
        Stream.Accept();
        return started;
    }

    public Task<int> Count() => Task.FromResult(Seen.Count);

    public async Task Echo(string push)
    {
        Stream.Push(push);
        await Stream.Reply();
    }

    public Task<T> Run<T>(Func<Task<T>> body) => body();

    public void Dispose() => Seen.Add("disposed");
}

internal sealed class FeedBot(BotRuntime runtime) : BotClientBase(runtime)
{
    public IFeedBotModule Feed { get; } = runtime.AddModule<IFeedBotModule, FeedBotModule>();
}
