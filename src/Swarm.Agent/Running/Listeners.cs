using Swarm.Agent.Hosting;

namespace Swarm.Agent.Running;

/// <summary>Calls a run's listeners one at a time, and keeps their failures away from the run.</summary>
internal sealed class Listeners(Action<string> warn) : IDisposable
{
    private readonly Lock _gate = new();
    private readonly List<RunListener> _all = [];
    private readonly HashSet<(RunListener, Type)> _failed = [];

    /// <summary>Whether this thread is inside a listener.</summary>
    public bool IsCalling => _gate.IsHeldByCurrentThread;

    public void Add(RunListener? listener)
    {
        if (listener is not null)
        {
            _all.Add(listener);
        }
    }

    public void Tell(Action<RunListener> call)
    {
        lock (_gate)
        {
            foreach (var listener in _all)
            {
                try
                {
                    call(listener);
                }
                catch (Exception error)
                {
                    // A full disk fails every second, and is worth saying once.
                    if (_failed.Add((listener, error.GetType())))
                    {
                        warn($"{listener.GetType().Name} failed, so its output may be incomplete: {error.Message}");
                    }
                }
            }
        }
    }

    public List<string> Ask(Func<RunListener, IEnumerable<string>> question)
    {
        List<string> lines = [];
        Tell(listener => lines.AddRange(question(listener)));
        return lines;
    }

    public void Dispose()
    {
        foreach (var listener in _all)
        {
            if (BoundedDisposal.Try(listener) is { } cause)
            {
                warn($"{listener.GetType().Name} did not close: {cause}");
            }
        }
    }
}
