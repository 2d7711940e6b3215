using static System.FormattableString;

namespace Swarm.Results;

/// <summary>Hands one run's figures to its outputs, from any thread. Only its end waits for them, and for a bounded time.</summary>
/// <param name="warn">Called on any thread. What an output does is no part of the result, so this is for the console.</param>
/// <param name="time">Times the wait at the end.</param>
internal sealed class RunOutputs(Action<string> warn, TimeProvider time) : IDisposable
{
    public static readonly TimeSpan TimeToCatchUp = TimeSpan.FromSeconds(10);
    public static readonly TimeSpan TimeToFinish = TimeSpan.FromSeconds(30);

    private static readonly TimeSpan ClockCheck = TimeSpan.FromMilliseconds(50);

    private readonly Lock _gate = new();
    private readonly List<OutputThread> _threads = [];

    public void Add(RunOutput output)
    {
        lock (_gate)
        {
            _threads.Add(new OutputThread(output, warn));
        }
    }

    public void Start(RunStart run) => Tell(thread => thread.Start(run));

    public void Second(RunSecond second) => Tell(thread => thread.Second(second));

    public void Progress(RunResult soFar) => Tell(thread => thread.Progress(soFar));

    /// <summary>Gives the outputs the result, disposes them and waits for that. Whatever they are handed later is ignored.</summary>
    public void End(RunResult result) => Close(result);

    /// <summary>Disposes the outputs of a run that has not ended, such as one that was refused.</summary>
    public void Dispose() => Close(result: null);

    private void Tell(Action<OutputThread> call)
    {
        lock (_gate)
        {
            _threads.ForEach(call);
        }
    }

    private void Close(RunResult? result)
    {
        var began = time.GetTimestamp();
        List<OutputThread> closing;
        lock (_gate)
        {
            closing = [.. _threads];
            _threads.Clear();
        }

        closing.ForEach(thread => thread.End(result));
        WaitFor(closing, began, TimeToCatchUp);
        closing.ForEach(thread => thread.Hurry());
        WaitFor(closing, began, TimeToFinish);
        foreach (var thread in closing)
        {
            if (!thread.Completion.IsCompleted)
            {
                warn(Invariant($"The output {thread.Name} did not finish within {TimeToFinish.TotalSeconds} s of the run's end, ")
                    + "so what it wrote may be incomplete.");
            }
            else if (thread.MissedSeconds > 0)
            {
                warn(Invariant($"The output {thread.Name} was too slow, and missed {thread.MissedSeconds:N0} of the run's seconds."));
            }
        }
    }

    // The clock is polled, since a timer needs the thread pool, which scenarios may have starved for good.
    private void WaitFor(List<OutputThread> threads, long began, TimeSpan limit)
    {
        Task[] completions = [.. threads.Select(thread => thread.Completion)];
        while (Array.FindAll(completions, task => !task.IsCompleted) is { Length: > 0 } busy && time.GetElapsedTime(began) < limit)
        {
            Task.WaitAny(busy, ClockCheck);
        }
    }
}
