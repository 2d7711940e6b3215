using Swarm.Bots.Errors;
using Swarm.Bots.Instrumentation;

namespace Swarm;

/// <summary>
/// A stretch of code that is being timed. It fails if an exception leaves its <c>using</c> and goes on to fail the module call or
/// iteration. Where the exception is caught before that, use <see cref="Run"/> or call <see cref="Fail"/>.
/// </summary>
public sealed class InstrumentationScope : IDisposable
{
    private readonly ScopeRecorder _recorder;
    private readonly TimedScope _scope;
    private readonly long _lastThrowBefore = ThrowWatch.Listen();
    private int _ended;

    internal InstrumentationScope(ScopeRecorder recorder, TimedScope scope) => (_recorder, _scope) = (recorder, scope);

    /// <summary>Runs <paramref name="body"/> and then ends the scope: as failed if the body threw, which is thrown on.</summary>
    public Task Run(Func<Task> body)
    {
        var running = RunAndEnd(body);
        _scope.Leave();
        return running;
    }

    /// <summary>Ends the scope as failed.</summary>
    public void Fail(Exception error) => End(error ?? throw new ArgumentNullException(nameof(error)));

    /// <summary>Ends the scope, unless it has ended already.</summary>
    public void Dispose()
    {
        if (ThrowWatch.Suspects(_lastThrowBefore) is not { Length: > 0 } suspects)
        {
            End(null);
        }
        else if (TryEnd())
        {
            _recorder.Hold(_scope, suspects);
        }
    }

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
        if (TryEnd())
        {
            _recorder.End(_scope, error);
        }
    }

    private bool TryEnd() => Interlocked.Exchange(ref _ended, 1) == 0;
}
