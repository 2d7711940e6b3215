using System.Collections.Concurrent;
using System.ComponentModel;
using System.Diagnostics;
using System.Text;
using Swarm.Agent.Configuration;

namespace Swarm.Cluster.Ssh;

/// <summary>
/// The one <c>ssh</c> process of a machine, with a shell at its far end. One is enough, so a user logs in once, and needs no connection
/// sharing, which Windows lacks. It ends when its input closes, which the system sees to even if this process is killed.
/// </summary>
internal sealed class SshProcess : IDisposable
{
    private const int MaxKeptLines = 30;
    private static readonly TimeSpan LongestExit = TimeSpan.FromSeconds(5);

    // A terminal sends Ctrl-C to every process of the job, and the link is needed for a graceful stop. macOS has no setsid.
    private const string StartApart = """trap '' INT TERM; command -v setsid >/dev/null && exec setsid ssh "$@"; exec ssh "$@" """;

    // These beat the user's configuration. Nothing is asked, no host key is taken on trust, and no process or forwarding is added.
    private static readonly string[] Options =
    [
        "BatchMode=yes", "StrictHostKeyChecking=yes", "ConnectTimeout=20", "ServerAliveInterval=5", "ServerAliveCountMax=4",
        "ControlMaster=no", "ClearAllForwardings=yes", "ForwardAgent=no", "ForwardX11=no", "RequestTTY=no", "RemoteCommand=none",
        "LogLevel=ERROR",
    ];

    private readonly Process _process;
    private readonly ConcurrentQueue<string> _lastLines = new();

    /// <exception cref="UsageException">There is no <c>ssh</c>.</exception>
    public SshProcess(SshHost host)
    {
        // The remote command is the same for every run, and means the same in every login shell. All the rest goes through its input.
        string[] arguments = [.. Options.SelectMany(option => new[] { "-o", option }), .. host.Arguments, "exec sh"];
        var start = OperatingSystem.IsWindows()
            ? new ProcessStartInfo("ssh", arguments) { CreateNewProcessGroup = true }
            : new ProcessStartInfo("/bin/sh", ["-c", StartApart, "sh", .. arguments]);
        start.RedirectStandardInput = start.RedirectStandardOutput = start.RedirectStandardError = true;
        start.StandardInputEncoding = start.StandardErrorEncoding = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false);
        try
        {
            _process = Process.Start(start)!;
        }
        catch (Win32Exception error)
        {
            throw new UsageException($"--ssh needs the program ssh, which did not start: {error.Message} Install OpenSSH's client.");
        }

        FromMachine = new BufferedStream(_process.StandardOutput.BaseStream);
        _process.ErrorDataReceived += (_, line) => Hear(line.Data);
        _process.BeginErrorReadLine();
    }

    public Stream FromMachine { get; }

    public Stream ToMachine => _process.StandardInput.BaseStream;

    /// <summary>Takes what ssh and the machine print. Until it is set, the last lines are kept for <see cref="AwaitFailure"/>.</summary>
    public Action<string>? Log { get; set; }

    /// <summary>For a session that has ended too soon: the exit code if there is one, and what was printed last.</summary>
    public (int? ExitCode, IReadOnlyList<string> Lines) AwaitFailure() => (AwaitExit() ? _process.ExitCode : null, [.. _lastLines]);

    /// <summary>Ends it at once, with any proxy command that it started.</summary>
    public void Kill()
    {
        try
        {
            _process.Kill(entireProcessTree: true);
        }
        catch (AggregateException)
        {
            // A proxy command may run as another user, through sudo. It ends when it finds ssh gone.
        }
    }

    public void Dispose()
    {
        // A write to a cut link may hold the stream, and then closing it waits too.
        _ = Task.Run(ToMachine.Close).ContinueWith(closing => closing.Exception, TaskScheduler.Default);
        if (!AwaitExit())
        {
            Kill();
        }

        _process.Dispose();
    }

    // This waits for the last of its output too.
    private bool AwaitExit() => Task.WaitAny([_process.WaitForExitAsync()], LongestExit) == 0 || _process.HasExited;

    private void Hear(string? line)
    {
        if (string.IsNullOrWhiteSpace(line))
        {
            return;
        }

        if (Log is { } log)
        {
            log(line);
            return;
        }

        _lastLines.Enqueue(line.Trim());
        if (_lastLines.Count > MaxKeptLines)
        {
            _lastLines.TryDequeue(out _);
        }
    }
}
