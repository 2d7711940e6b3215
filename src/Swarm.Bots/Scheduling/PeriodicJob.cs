using System.Diagnostics;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Bots.Instrumentation;

namespace Swarm.Bots.Scheduling;

/// <summary>The loop behind <see cref="BotRuntime.Every"/>. Ticks that pass while the job runs fold into one.</summary>
internal sealed class PeriodicJob(BotContext bot, TimeSpan period, Func<Task> job) : IInterruptible, IDisposable
{
    private readonly PeriodicTimer _timer = new(period, bot.Time);

    public async Task Run()
    {
        // The job outlives the call that started it, and is no part of that call's trace.
        Activity.Current = null;
        while (await _timer.WaitForNextTickAsync() && !bot.HasEnded)
        {
            try
            {
                await job();
            }
            catch (Exception error)
            {
                if (!IsHarmless(error))
                {
                    bot.Observer.OnFailed(bot, new BotFailedException($"A periodic job of {bot.Name} threw", error));
                }
            }
        }
    }

    public void Interrupt(Interruption reason)
    {
        if (reason == Interruption.BotEnded)
        {
            Dispose();
        }
    }

    public void Dispose()
    {
        bot.Unregister(this);
        _timer.Dispose();
    }

    private bool IsHarmless(Exception error) => bot.HasEnded
        || error is OperationCanceledException { InnerException: null } or RpcException { StatusCode: StatusCode.Cancelled }
        || ErrorCodes.IsExpected(bot, error);
}
