using System.Net;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Cluster.Protocol;
using Swarm.Cluster.Ssh.Copying;
using Swarm.Cluster.Ssh.Link;
using Swarm.Results;

namespace Swarm.Cluster.Ssh;

/// <summary>One machine of a run, as the controller sees it: from the login to the last file that comes back.</summary>
/// <param name="host">Where it is.</param>
/// <param name="resultFolder">Takes the files that its agents write.</param>
/// <param name="terminal">Takes what it prints.</param>
internal sealed class Machine(SshHost host, string? resultFolder, Terminal terminal) : IDisposable
{
    private readonly SshProcess _ssh = new(host);
    private readonly ReturnedFiles _files = new(resultFolder);
    private readonly TaskCompletionSource<MachineFacts> _facts = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly TaskCompletionSource _agentEnded = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly TaskCompletionSource _ended = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private FrameLink? _link;
    private Tunnels? _tunnels;
    private Action<WorkingAgents>? _vouch;

    public SshHost Host => host;

    public MachineFacts Facts => _facts.Task.Result;

    /// <summary>The run's folder on it.</summary>
    public string Folder { get; private set; } = "";

    /// <summary>Where its agents' files stay if they cannot be fetched.</summary>
    public string ResultsFolder { get; private set; } = "";

    public int FilesCopied { get; private set; }

    /// <summary>Completes when one of its agents, or the link, has ended.</summary>
    public Task Faltered => Task.WhenAny(_agentEnded.Task, _link!.Closed);

    /// <summary>Completes, with the cause, when the link closes.</summary>
    public Task<string> LinkClosed => _link!.Closed;

    /// <summary>Logs in, checks the runtime, copies what the machine lacks, and starts the program there.</summary>
    /// <param name="host">The machine.</param>
    /// <param name="bundle">What it needs.</param>
    /// <param name="run">What for.</param>
    /// <param name="patience">How long it may take to answer. The copy may take as long as it makes progress.</param>
    /// <exception cref="UsageException">The machine cannot take part.</exception>
    public static Machine Open(SshHost host, Bundle bundle, ActiveRun run, TimeSpan patience)
    {
        var machine = new Machine(host, run.Folder, run.Invocation.Terminal);
        try
        {
            machine.Prepare(bundle, patience, run.Invocation.Interrupted);
            return machine;
        }
        catch
        {
            machine.Dispose();
            throw;
        }
    }

    /// <summary>Starts its agents, and lets them connect to these places on this machine, and to no others.</summary>
    public void Start(MachineOrders orders, IEnumerable<DnsEndPoint> destinations, Action<WorkingAgents> vouch)
    {
        _vouch = vouch;
        foreach (var destination in destinations)
        {
            _tunnels!.Destinations[destination.Port] = destination;
        }

        _link!.Send(Frame.Json(FrameKind.Orders, orders)).Wait();
    }

    /// <summary>Ends its agents, and waits for their files for as long as the link holds. False if the link closed first.</summary>
    public bool End()
    {
        _link!.Send(new Frame(FrameKind.End)).Wait();
        Task.WaitAny(_ended.Task, _link.Closed);
        if (!_ended.Task.IsCompleted)
        {
            return false;
        }

        _link.Send(new Frame(FrameKind.FilesStored)).Wait();
        _link.Closed.Wait();
        return true;
    }

    public void Dispose()
    {
        _link?.Dispose();
        _ssh.Dispose();
        _files.Dispose();
    }

    private void Prepare(Bundle bundle, TimeSpan patience, CancellationToken interrupted)
    {
        using var deadline = CancellationTokenSource.CreateLinkedTokenSource(interrupted);
        using var giveUp = deadline.Token.Register(_ssh.Kill);
        try
        {
            deadline.CancelAfter(patience);
            var shell = new ShellSession(_ssh, bundle);
            var report = shell.Survey();
            var dotnet = report.DotnetFor(bundle.Program, host);
            (Folder, ResultsFolder) = (report.Folder, report.ResultsFolder);

            deadline.CancelAfter(Timeout.InfiniteTimeSpan);
            Copy(shell, [.. bundle.Files.Where(file => report.Lacking.Contains(file.Hash)).DistinctBy(file => file.Hash)]);

            deadline.CancelAfter(patience);
            shell.Start(dotnet);
            _link = new FrameLink(_ssh.ToMachine, TimeSpan.MaxValue, TimeProvider.System);
            _tunnels = new Tunnels(_link);
            _link.Listen(_ssh.FromMachine, Take);
            if (Task.WaitAny([_facts.Task, _link.Closed], CancellationToken.None) != 0)
            {
                throw new EndOfStreamException();
            }

            // Agents say where they have written a file, and that file is on its way here.
            var here = resultFolder is null ? ResultsFolder : ResultFolder.Show(resultFolder);
            _ssh.Log = line => terminal.Log([new Line(line.Replace(ResultsFolder, here, StringComparison.Ordinal))]);
        }
        catch (EndOfStreamException)
        {
            var (exitCode, lines) = _ssh.AwaitFailure();
            throw new UsageException(deadline.IsCancellationRequested
                ? $"{host} did not answer within {Figures.Duration(patience)}. Check that its login asks nothing, or raise --join-timeout."
                : SshFailure.Explain(host, exitCode, lines));
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            throw new UsageException($"The copy to {host} failed: {error.Message}");
        }
    }

    private void Copy(ShellSession shell, List<BundleFile> files)
    {
        FilesCopied = files.Count;
        if (files.Count > 0)
        {
            var size = Figures.Bytes(files.Sum(file => file.Length));
            terminal.WriteLine($"Copying {Figures.Count(files.Count, "file")} ({size}) to {host}.");
            shell.Copy(files);
        }
    }

    private void Take(Frame frame)
    {
        switch (frame.Kind)
        {
            case FrameKind.Facts:
                _facts.TrySetResult(frame.Read<MachineFacts>());
                break;
            case FrameKind.Working:
                _vouch?.Invoke(frame.Read<WorkingAgents>());
                break;
            case FrameKind.AgentEnded:
                _agentEnded.TrySetResult();
                break;
            case FrameKind.FileName:
                _files.Begin(frame.Read<string>());
                break;
            case FrameKind.FilePart:
                _files.Add(frame.Body.Span);
                break;
            case FrameKind.End:
                _ended.TrySetResult();
                break;
            default:
                _tunnels!.Take(frame);
                break;
        }
    }
}
