using System.Runtime.CompilerServices;

namespace Swarm.Core.Instances;

/// <summary>
/// Awaits scenario code in a way that can be given up. One is reused for all of an instance's steps, where <c>Task.WhenAny</c> would
/// allocate for each.
/// </summary>
internal sealed class StepAwaiter : ICriticalNotifyCompletion
{
    private readonly Action _onCompleted;
    private Task _task = Task.CompletedTask;
    private Action? _continuation;

    // A task that was given up may still complete later, while another is awaited.
    public StepAwaiter() => _onCompleted = () =>
    {
        if (_task.IsCompleted)
        {
            GiveUp();
        }
    };

    public bool IsCompleted => _task.IsCompleted;

    public StepAwaiter For(Task task)
    {
        _task = task;
        return this;
    }

    public StepAwaiter GetAwaiter() => this;

    /// <summary>Throws what the task threw.</summary>
    /// <returns>False if it was given up.</returns>
    public bool GetResult()
    {
        var completed = _task.IsCompleted;
        if (completed)
        {
            _task.GetAwaiter().GetResult();
        }

        return completed;
    }

    /// <summary>Resumes the waiter now. Call it on the scheduler that the waiter runs on.</summary>
    public void GiveUp() => Interlocked.Exchange(ref _continuation, null)?.Invoke();

    public void OnCompleted(Action continuation) => UnsafeOnCompleted(continuation);

    public void UnsafeOnCompleted(Action continuation)
    {
        _continuation = continuation;
        _task.GetAwaiter().UnsafeOnCompleted(_onCompleted);
    }
}
