namespace Swarm.Bots.Scheduling;

/// <summary>The scheduler pair that one instance shares with all its bots.</summary>
/// <remarks>
/// The pair is never completed. After <c>Complete()</c> a suspended method never resumes and its <c>finally</c> never runs; left
/// open, the pair holds no thread and is collected once its last method has ended.
/// </remarks>
internal sealed class InstanceScheduler
{
    // After this many tasks a busy instance goes to the back of the thread pool's queue. Unbounded, it keeps its thread.
    private const int TasksPerTurn = 8;
    private const int CallsPerCheck = 128;

    private int _synchronousCalls;
    private int? _taskAtLastCheck;

    public InstanceScheduler(SchedulerLayout layout)
    {
        var pair = new ConcurrentExclusiveSchedulerPair(TaskScheduler.Default, Environment.ProcessorCount, TasksPerTurn);
        Exclusive = pair.ExclusiveScheduler;
        Scenario = layout == SchedulerLayout.Exclusive ? Exclusive : pair.ConcurrentScheduler;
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
    public bool ShouldYield()
    {
        if (++_synchronousCalls < CallsPerCheck)
        {
            return false;
        }

        // Every real wait resumes in a new task, so the same task at two checks means that nothing else could run between them.
        _synchronousCalls = 0;
        var previous = _taskAtLastCheck;
        _taskAtLastCheck = Task.CurrentId;
        return previous == _taskAtLastCheck;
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
