using Microsoft.Win32.SafeHandles;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Cluster.Protocol;
using Swarm.Cluster.Ssh.Link;

namespace Swarm.Cluster.Ssh.Remote;

/// <summary>
/// The far end of <c>--ssh</c>: it reports on the machine, starts its agents, carries their connections, and ends them when the link
/// closes. It makes no load, so it stays responsive whatever the agents do.
/// </summary>
internal sealed class MachineVerb : Verb
{
    public const string VerbName = "ssh-machine";

    // The link is not on the standard streams, where anything that the user's program printed would break it.
    public const int InputDescriptor = 3;
    public const int OutputDescriptor = 4;

    public override string Name => VerbName;

    public override string Description => "Serve one run of --ssh on this machine. Only --ssh itself starts this.";

    public override bool IsListed => false;

    public override IReadOnlyList<string> Examples => [$"{VerbName} results silo"];

    public override VerbArguments Arguments =>
        new("DIR SOCKET", "Where the agents leave their files, and the Unix socket to make for them.", Min: 2, Max: 2);

    public override int Run(Invocation invocation)
    {
        if (!Console.IsInputRedirected || OperatingSystem.IsWindows())
        {
            throw new UsageException($"{VerbName} is not for a terminal. Write run SCENARIO --ssh HOST on the controller.");
        }

        var (folder, siloSocket) = (invocation.Arguments[0], invocation.Arguments[1]);
        TaskCompletionSource<MachineOrders> orders = new(TaskCreationOptions.RunContinuationsAsynchronously);
        TaskCompletionSource end = new(TaskCreationOptions.RunContinuationsAsynchronously);
        TaskCompletionSource stored = new(TaskCreationOptions.RunContinuationsAsynchronously);
        using var link = new FrameLink(Open(OutputDescriptor, FileAccess.Write), Timing.Silence, TimeProvider.System);
        var tunnels = new Tunnels(link);
        link.Listen(new BufferedStream(Open(InputDescriptor, FileAccess.Read)), Take);
        using var signal = invocation.Interrupted.Register(() => end.TrySetResult());

        link.Send(Frame.Json(FrameKind.Facts, MachineSurvey.Take())).Wait();
        if (Task.WaitAny(orders.Task, end.Task, link.Closed) == 0)
        {
            using var agents = new MachineAgents(orders.Task.Result, invocation.Terminal);
            agents.Start(tunnels, folder, siloSocket, working => _ = link.Send(Frame.Json(FrameKind.Working, working)));
            using var watch = agents.AnyExited.Register(() => _ = link.Send(new Frame(FrameKind.AgentEnded)));
            Task.WaitAny(end.Task, link.Closed);
        }

        ReturnedFiles.Send(folder, link).Wait();
        link.Send(new Frame(FrameKind.End)).Wait();
        Task.WaitAny(stored.Task, link.Closed);
        if (stored.Task.IsCompleted)
        {
            Directory.Delete(folder, recursive: true);
        }

        return 0;

        void Take(Frame frame)
        {
            switch (frame.Kind)
            {
                case FrameKind.Orders:
                    orders.TrySetResult(frame.Read<MachineOrders>());
                    break;
                case FrameKind.End:
                    end.TrySetResult();
                    break;
                case FrameKind.FilesStored:
                    stored.TrySetResult();
                    break;
                default:
                    tunnels.Take(frame);
                    break;
            }
        }
    }

    private static FileStream Open(int descriptor, FileAccess access) =>
        new(new SafeFileHandle(descriptor, ownsHandle: false), access, bufferSize: 0);
}
