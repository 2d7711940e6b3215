using Swarm.Bots.Instrumentation;

namespace Swarm;

/// <summary>
/// A stretch of code that is being timed. <c>using</c> cannot see an exception, so wrap code that may throw in <see cref="Run"/>,
/// or call <see cref="Fail"/>.
/// </summary>
public sealed class InstrumentationScope : IDisposable
{
    private readonly TimedScope _scope;
    private int _ended;

    internal InstrumentationScope(TimedScope scope) => _scope = scope;

    /// <summary>Runs <paramref name="body"/> and then ends the scope: as failed if the body threw, which is thrown on.</summary>
    public Task Run(Func<Task> body)
    {
        var running = RunAndEnd(body);
        _scope.Leave();
        return running;
    }

    /// <summary>Ends the scope as failed.</summary>
    public void Fail(Exception error) => End(error ?? throw new ArgumentNullException(nameof(error)));

    /// <summary>Ends the scope as a success, unless it has ended already.</summary>
    public void Dispose() => End(null);

    private async Task RunAndEnd(Func<Task> body)
    {
        try
        {
            await body();
            End(null);
        }
        catch (Exception error)
        {
            End(error);
            throw;
        }
    }

    private void End(Exception? error)
    {
        if (Interlocked.Exchange(ref _ended, 1) == 0)
        {
            _scope.End(error);
        }
    }
}
