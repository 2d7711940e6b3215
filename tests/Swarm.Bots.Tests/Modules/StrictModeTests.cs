using Microsoft.Extensions.DependencyInjection;

namespace Swarm.Bots.Tests.Modules;

public sealed class StrictModeTests
{
    internal interface IWalkerModule : IBotModule
    {
        Task<int> Leave(Task signal);

        ValueTask<int> Stay(Task signal);

        Task PassOn(Task signal);
    }

    [Test]
    public async Task A_module_method_that_resumes_off_its_scheduler_throws()
    {
        var error = await Assert.ThrowsAsync<InvalidOperationException>(() => Call(strict: true, (walker, signal) => walker.Leave(signal)));

        Assert.That(error.Message, Does.StartWith("walker's Walker.Leave resumed off its scheduler"));
    }

    [Test]
    public Task Nothing_is_checked_unless_asked() =>
        Assert.DoesNotThrowAsync(() => Call(strict: false, (walker, signal) => walker.Leave(signal)));

    [Test]
    public Task A_method_may_await_library_code_that_leaves_the_scheduler() =>
        Assert.DoesNotThrowAsync(() => Call(strict: true, (walker, signal) => walker.Stay(signal).AsTask()));

    [Test]
    public Task A_method_may_pass_on_a_task_that_ends_elsewhere() =>
        Assert.DoesNotThrowAsync(() => Call(strict: true, (walker, signal) => walker.PassOn(signal)));

    private static async Task Call(bool strict, Func<IWalkerModule, Task, Task> method)
    {
        await using var services = new ServiceCollection().AddSwarmBots(options => options.Strict = strict).BuildServiceProvider();
        await using var bot = services.SpawnBot<WalkerBot>("walker");
        var signal = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        await bot.Runtime.Do(() =>
        {
            var call = method(bot.Walker, signal.Task);
            signal.SetResult();
            return call;
        });
    }

    private static async Task Library(Task signal) => await signal.ConfigureAwait(false);

    private sealed class WalkerBot(BotRuntime runtime) : BotClientBase(runtime)
    {
        public IWalkerModule Walker { get; } = runtime.AddModule<IWalkerModule, WalkerModule>();
    }

    private sealed class WalkerModule : IWalkerModule
    {
        public async Task<int> Leave(Task signal)
        {
            await signal.ConfigureAwait(false);
            return 1;
        }

        public async ValueTask<int> Stay(Task signal)
        {
            await Library(signal);
            return 1;
        }

        public Task PassOn(Task signal) => Library(signal);
    }
}
