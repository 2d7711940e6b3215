using System.Runtime.CompilerServices;
using Microsoft.Extensions.DependencyInjection;

namespace Swarm.Generators.Tests.Proxies;

/// <summary>Runs the proxy that the generator wrote for this very project.</summary>
public sealed class GeneratedProxyTests
{
    private ServiceProvider _services;
    private ProbeBot _bot;

    internal interface IProbeModule : IBotModule, IAsyncDisposable
    {
        bool IsDisposed { get; }

        Task<TaskScheduler> Scheduler();

        ValueTask<string> Join<T>(T first, string separator = "+", params T[] rest);

        Task<string> Caller([CallerMemberName] string caller = "");

        Task Count(int step);

        Task Throw();
    }

    [SetUp]
    public void Spawn()
    {
        _services = new ServiceCollection().AddSwarmBots().BuildServiceProvider();
        _bot = _services.SpawnBot<ProbeBot>();
    }

    [TearDown]
    public async Task Dispose()
    {
        await _bot.DisposeAsync();
        await _services.DisposeAsync();
    }

    [Test]
    public async Task A_call_from_outside_runs_on_the_scheduler_of_the_bot() =>
        Assert.That(await _bot.Probe.Scheduler(), Is.SameAs(await _bot.Runtime.Do(() => TaskScheduler.Current))
            .And.Not.SameAs(TaskScheduler.Default));

    [Test]
    public async Task Default_params_and_caller_arguments_reach_the_module()
    {
        Assert.That(await _bot.Probe.Join(1, rest: [2, 3]), Is.EqualTo("1+2+3"));
        Assert.That(await _bot.Probe.Join("a", "-", "b", "c"), Is.EqualTo("a-b-c"));
        Assert.That(await _bot.Probe.Caller(), Is.EqualTo(nameof(Default_params_and_caller_arguments_reach_the_module)));
    }

    [Test]
    public async Task Disposing_the_proxy_disposes_the_module()
    {
        await _bot.Probe.DisposeAsync();

        Assert.That(_bot.Probe.IsDisposed, Is.True);
    }

    [Test]
    public async Task An_exception_keeps_the_frame_of_the_module_and_shows_none_of_the_proxy()
    {
        var error = await Assert.ThrowsAsync<FormatException>(_bot.Probe.Throw);

        Assert.That(error.StackTrace, Does.Contain("ProbeModule.Throw").And.Not.Contain("ProbeProxy"));
    }

    [Test]
    public async Task A_call_that_completes_at_once_allocates_nothing()
    {
        var allocated = await _bot.Runtime.Do(async () =>
        {
            await _bot.Probe.Count(1);
            var before = GC.GetAllocatedBytesForCurrentThread();
            for (var step = 0; step < 100; step++)
            {
                await _bot.Probe.Count(step);
            }

            return GC.GetAllocatedBytesForCurrentThread() - before;
        });

        Assert.That(allocated, Is.Zero);
    }

    private sealed class ProbeBot(BotRuntime runtime) : BotClientBase(runtime)
    {
        public IProbeModule Probe { get; } = runtime.AddModule<IProbeModule, ProbeModule>();
    }

    private sealed class ProbeModule : IProbeModule
    {
        public bool IsDisposed { get; private set; }

        public Task<TaskScheduler> Scheduler() => Task.FromResult(TaskScheduler.Current);

        public ValueTask<string> Join<T>(T first, string separator, T[] rest) => new(string.Join(separator, rest.Prepend(first)));

        public Task<string> Caller(string caller) => Task.FromResult(caller);

        public Task Count(int step) => Task.CompletedTask;

        [MethodImpl(MethodImplOptions.NoInlining)]
        public Task Throw() => throw new FormatException();

        public ValueTask DisposeAsync()
        {
            IsDisposed = true;
            return default;
        }
    }
}
