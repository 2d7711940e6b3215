using System.Runtime.InteropServices;
using Swarm.Agent.Display;
using Swarm.Core.Runs;
using Swarm.Results;

namespace Swarm.Agent.Hosting;

/// <summary>
/// The first Ctrl-C or SIGTERM asks for a graceful stop, and the second ends the process. The runtime gives each a new thread.
/// </summary>
internal sealed class Signals : IDisposable
{
    // A wrapper such as timeout(1) signals its child and then the whole group: that is one request, not two.
    private static readonly TimeSpan Echo = TimeSpan.FromMilliseconds(100);

    private readonly CancellationTokenSource _interrupted = new();
    private readonly PosixSignalRegistration[] _registrations;
    private readonly Terminal _terminal;
    private readonly TimeProvider _time;
    private long _firstAt;

    public Signals(Terminal terminal, TimeProvider time)
    {
        (_terminal, _time) = (terminal, time);
        _registrations =
            [PosixSignalRegistration.Create(PosixSignal.SIGINT, Handle), PosixSignalRegistration.Create(PosixSignal.SIGTERM, Handle)];
    }

    public CancellationToken Interrupted => _interrupted.Token;

    // The source stays undisposed: it has no timer, and a handler may still be on its way to it.
    public void Dispose() => Array.ForEach(_registrations, registration => registration.Dispose());

    private void Handle(PosixSignalContext signal)
    {
        signal.Cancel = true;
        var firstAt = Interlocked.CompareExchange(ref _firstAt, _time.GetTimestamp(), 0);
        if (firstAt == 0)
        {
            _interrupted.Cancel();
        }
        else if (_time.GetElapsedTime(firstAt) > Echo)
        {
            // Output may be blocked, as by a pager, and the exit must not wait for it.
            DedicatedThread.Run(_terminal.Restore).Wait(Echo);
            Environment.Exit((int)Verdict.Interrupted);
        }
    }
}
