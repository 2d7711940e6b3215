using System.Runtime.CompilerServices;

namespace Swarm.Abstractions;

/// <summary>
/// Makes a task that has ended the thread's current one until this is disposed, so that <see cref="TaskScheduler.Current"/> is that task's
/// scheduler. The only public way to set it is to run a new task, which every tick and push would allocate.
/// </summary>
internal readonly ref struct CurrentTask
{
    private readonly ref Task? _current;
    private readonly Task? _outer;

    public CurrentTask(Task task)
    {
        _current = ref OfThisThread(null);
        (_outer, _current) = (_current, task);
    }

    /// <summary>False on a runtime that keeps its current task elsewhere. Inboxes then start a task for each turn.</summary>
    public static bool CanBeSet { get; } = TrySetting();

    public void Dispose() => _current = _outer;

    private static bool TrySetting()
    {
        try
        {
            using var current = new CurrentTask(Task.CompletedTask);
            return Task.CurrentId == Task.CompletedTask.Id;
        }
        catch (MissingFieldException)
        {
            return false;
        }
    }

    [UnsafeAccessor(UnsafeAccessorKind.StaticField, Name = "t_currentTask")]
    private static extern ref Task? OfThisThread(Task? owner);
}
