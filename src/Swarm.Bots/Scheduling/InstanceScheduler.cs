using Swarm.Abstractions;

namespace Swarm.Bots.Scheduling;

/// <summary>The scheduler that one instance shares with all its bots, or the pair of them in the read/write layout.</summary>
/// <remarks>
/// A pair is never completed. After <c>Complete()</c> a suspended method never resumes and its <c>finally</c> never runs; left
/// open, the pair holds no thread and is collected once its last method has ended.
/// </remarks>
internal sealed class InstanceScheduler
{
    private const int CallsPerCheck = 128;

    private int _synchronousCalls;
    private (int? Task, int Turn) _atLastCheck;

    public InstanceScheduler(SchedulerLayout layout)
    {
        if (layout == SchedulerLayout.Exclusive)
        {
            Scenario = Exclusive = new SerialScheduler();
            return;
        }

        var pair = new ConcurrentExclusiveSchedulerPair(TaskScheduler.Default, Environment.ProcessorCount, SerialScheduler.TasksPerTurn);
        (Exclusive, Scenario) = (pair.ExclusiveScheduler, pair.ConcurrentScheduler);
    }

    /// <summary>Runs modules, push handlers and the inbox.</summary>
    public TaskScheduler Exclusive { get; }

    /// <summary>Runs scenario code.</summary>
    public TaskScheduler Scenario { get; }

    public bool IsOnExclusive => TaskScheduler.Current == Exclusive;

    /// <summary>Runs <paramref name="work"/> on the exclusive scheduler: at once if already there.</summary>
    public Task Run(Func<Task> work) => IsOnExclusive ? RunInline(work) : Queue(work, Exclusive).Unwrap();

    /// <inheritdoc cref="Run(Func{Task})"/>
    public Task<T> Run<T>(Func<Task<T>> work) => IsOnExclusive ? RunInline(work) : Queue(work, Exclusive).Unwrap();

    /// <summary>Runs scenario code on its scheduler: at once if already there.</summary>
    public Task RunScenario(Func<Task> work) => TaskScheduler.Current == Scenario ? work() : Queue(work, Scenario).Unwrap();

    /// <summary>
    /// Counts a call that completed without waiting, and says whether its caller has now made a long run of them and must yield.
    /// </summary>
    public bool ShouldYield(Inbox inbox)
    {
        if (++_synchronousCalls < CallsPerCheck)
        {
            return false;
        }

        // Every real wait resumes in a new task or turn of the inbox. If both are the same at two checks, nothing else could run between.
        (var previous, _atLastCheck, _synchronousCalls) = (_atLastCheck, (Task.CurrentId, inbox.Turns), 0);
        return previous == _atLastCheck;
    }

    // A library may have called the bot's code, whose awaits must return to the scheduler and not to the library's context.
    private static T RunInline<T>(Func<T> work)
    {
        using var plain = BotSynchronizationContext.Install(BotSynchronizationContext.IsCurrent ? null : SynchronizationContext.Current);
        return work();
    }

    // Queuing a task is also what leaves a test runner's SynchronizationContext, which would beat the scheduler.
    private static Task<T> Queue<T>(Func<T> work, TaskScheduler scheduler) =>
        Task.Factory.StartNew(work, CancellationToken.None, TaskCreationOptions.DenyChildAttach, scheduler);
}
