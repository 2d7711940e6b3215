using System.Collections.Concurrent;

namespace Swarm.Results;

/// <summary>Calls one output on a thread of its own. Whoever hands it figures never waits.</summary>
internal sealed class OutputThread
{
    public const int MaxQueuedSeconds = 300;

    private readonly BlockingCollection<Action> _calls = [];
    private readonly HashSet<Type> _errors = [];
    private readonly RunOutput _output;
    private readonly Action<string> _warn;
    private RunResult? _progress;
    private int _queuedSeconds;
    private int _missedSeconds;
    private volatile bool _isHurried;

    public OutputThread(RunOutput output, Action<string> warn)
    {
        (_output, _warn) = (output, warn);

        // Not a thread of the pool, which scenarios may starve. It is a background thread, so it cannot keep the process alive.
        Completion = Task.Factory.StartNew(Call, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);
    }

    public string Name => _output.GetType().Name;

    public Task Completion { get; }

    public int MissedSeconds => Volatile.Read(ref _missedSeconds);

    public void Start(RunStart run) => _calls.Add(() => _output.OnStart(run));

    public void Second(RunSecond second)
    {
        if (Volatile.Read(ref _queuedSeconds) >= MaxQueuedSeconds)
        {
            Interlocked.Increment(ref _missedSeconds);
            return;
        }

        Interlocked.Increment(ref _queuedSeconds);
        _calls.Add(() =>
        {
            Interlocked.Decrement(ref _queuedSeconds);
            if (_isHurried)
            {
                Interlocked.Increment(ref _missedSeconds);
                return;
            }

            _output.OnSecond(second);
        });
    }

    public void Progress(RunResult soFar)
    {
        if (Interlocked.Exchange(ref _progress, soFar) is null)
        {
            _calls.Add(() => _output.OnProgress(Interlocked.Exchange(ref _progress, null)!));
        }
    }

    /// <param name="result">Null for a run that never began.</param>
    public void End(RunResult? result)
    {
        if (result is not null)
        {
            _calls.Add(() => _output.OnEnd(result));
        }

        _calls.Add(() => (_output as IDisposable)?.Dispose());
        _calls.CompleteAdding();
    }

    /// <summary>Skips the seconds that are still queued, so that a slow output gets to the run's result.</summary>
    public void Hurry() => _isHurried = true;

    private void Call()
    {
        foreach (var call in _calls.GetConsumingEnumerable())
        {
            try
            {
                call();
            }
            catch (Exception error)
            {
                // A full disk fails every second, and is worth saying once.
                if (_errors.Add(error.GetType()))
                {
                    _warn($"The output {Name} failed, so what it wrote may be incomplete: {error.Message}");
                }
            }
        }
    }
}
