namespace Swarm.Benchmarks.Micro;

/// <summary>A module that does next to nothing, so that all that is left to measure is Swarm.</summary>
internal interface ICounterBotModule : IBotModule
{
    Task Increment();
}

internal sealed class CounterBotModule : ICounterBotModule
{
    public long Count { get; private set; }

    public Task Increment()
    {
        Count++;
        return Task.CompletedTask;
    }
}

internal sealed class CounterBot(BotRuntime runtime) : BotClientBase(runtime)
{
    public ICounterBotModule Counter { get; } = runtime.AddModule<ICounterBotModule, CounterBotModule>();
}
