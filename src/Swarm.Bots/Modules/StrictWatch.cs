using System.Diagnostics;
using Swarm.Abstractions;
using Swarm.Bots.Scheduling;

namespace Swarm.Bots.Modules;

/// <summary>
/// Notices a module method that left its scheduler. A method that has left never comes back by itself, so it is enough to see where
/// it ends: this scheduler is handed the method's continuation on that very thread.
/// </summary>
[StackTraceHidden]
internal sealed class StrictWatch : TaskScheduler
{
    private TaskScheduler? _endedOn;
    private bool _endedInSdkCallback;

    /// <summary>Ends as <paramref name="call"/> does, but throws if it ended off the scheduler that this is called on.</summary>
    public static async ValueTask Watch(Task call, BotContext bot, Operation method)
    {
        if (IsModuleCode(call))
        {
            var watch = new StrictWatch();
            await call.ContinueWith(static _ => { }, CancellationToken.None, TaskContinuationOptions.None, watch);
            if (watch._endedOn != Current && !watch._endedInSdkCallback)
            {
                throw new InvalidOperationException(
                    $"{bot.Name}'s {method.Name} resumed off its scheduler, where it races with push handlers. "
                    + "Remove ConfigureAwait(false) from it.",
                    call.Exception?.InnerException);
            }
        }

        await call;
    }

    /// <inheritdoc cref="Watch(Task, BotContext, Operation)"/>
    public static async ValueTask<T> Watch<T>(Task<T> call, BotContext bot, Operation method)
    {
        await Watch((Task)call, bot, method);
        return await call;
    }

    protected override void QueueTask(Task task)
    {
        (_endedOn, _endedInSdkCallback) = (Current, BotSynchronizationContext.IsCurrent);
        TryExecuteTask(task);
    }

    protected override bool TryExecuteTaskInline(Task task, bool taskWasPreviouslyQueued) => false;

    protected override IEnumerable<Task> GetScheduledTasks() => [];

    // An async method's task is generic over its state machine. A task that a module only passes on, such as a delay's, may end anywhere.
    private static bool IsModuleCode(Task call) =>
        call.GetType().GenericTypeArguments is [_, { DeclaringType: { } owner }] && IsModule(owner);

    private static bool IsModule(Type? type) => type is not null
        && (type.IsAssignableTo(typeof(IBotModule))
            || (type.IsGenericType && type.GetGenericTypeDefinition() == typeof(BotClientModuleBase<>))
            || IsModule(type.BaseType));
}
