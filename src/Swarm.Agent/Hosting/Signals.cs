using System.Runtime.InteropServices;
using Swarm.Results;

namespace Swarm.Agent.Hosting;

/// <summary>
/// The first Ctrl-C, SIGTERM or SIGHUP asks for a graceful stop, and a second Ctrl-C or SIGTERM ends the process. The runtime gives those
/// two a new thread each.
/// </summary>
internal sealed class Signals : IDisposable
{
    // A wrapper such as timeout(1) signals its child and then the whole group: that is one request, not two.
    private static readonly TimeSpan Echo = TimeSpan.FromMilliseconds(100);

    private readonly CancellationTokenSource _interrupted = new();
    private readonly PosixSignalRegistration[] _registrations;
    private readonly Action _beforeExit;
    private readonly TimeProvider _time;
    private long _firstAt;
    private volatile bool _holdsProcess;

    public Signals(Action beforeExit, TimeProvider time)
    {
        (_beforeExit, _time) = (beforeExit, time);
        PosixSignal[] signals = [PosixSignal.SIGINT, PosixSignal.SIGTERM, PosixSignal.SIGHUP];
        _registrations = Array.ConvertAll(signals, signal => PosixSignalRegistration.Create(signal, Handle));
    }

    public CancellationToken Interrupted => _interrupted.Token;

    // The source stays undisposed: it has no timer, and a handler may still be on its way to it.
    public void Dispose()
    {
        // Windows would make this wait for the handler that holds the process.
        if (!_holdsProcess)
        {
            Array.ForEach(_registrations, registration => registration.Dispose());
        }
    }

    private void Handle(PosixSignalContext signal)
    {
        // When its console closes or the machine shuts down, Windows ends a process as the handler returns, or else in a few seconds.
        var holdsProcess = OperatingSystem.IsWindows() && signal.Signal != PosixSignal.SIGINT;
        _holdsProcess |= holdsProcess;
        signal.Cancel = true;
        var firstAt = Interlocked.CompareExchange(ref _firstAt, _time.GetTimestamp(), 0);
        if (firstAt == 0)
        {
            _interrupted.Cancel();
        }
        else if (signal.Signal != PosixSignal.SIGHUP && _time.GetElapsedTime(firstAt) > Echo)
        {
            // A dropped connection sends SIGHUP more than once, from the shell and from the system, and nobody is there to ask for haste.
            _beforeExit();
            Environment.Exit((int)Verdict.Interrupted);
        }

        if (holdsProcess)
        {
            Thread.Sleep(Timeout.Infinite);
        }
    }
}
