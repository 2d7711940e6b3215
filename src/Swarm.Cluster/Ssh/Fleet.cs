using System.Collections;
using System.Net;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Cluster.Protocol;
using Swarm.Cluster.Security;
using Swarm.Cluster.Ssh.Copying;
using Swarm.Cluster.Ssh.Link;
using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm.Cluster.Ssh;

/// <summary>The machines of <c>--ssh</c>, for one run.</summary>
/// <param name="run">The run.</param>
/// <param name="vouch">Hears which agents their machines see at work.</param>
internal sealed class Fleet(ActiveRun run, Action<WorkingAgents> vouch) : IDisposable
{
    // A jump host's sshd starts to drop connections when ten are logging in.
    private const int MaxPreparing = 8;

    private readonly List<Machine> _machines = [];
    private readonly CancellationTokenSource _faltered = new();
    private volatile bool _isEnding;

    /// <summary>Fires when an agent or a link has ended.</summary>
    public CancellationToken Faltered => _faltered.Token;

    private Terminal Terminal => run.Invocation.Terminal;

    /// <summary>Readies every machine and, only if all of them are fit, starts their agents. Gives the number of those.</summary>
    /// <exception cref="UsageException">Lists the problems of all machines.</exception>
    public int Start(ClusterKey key, IPEndPoint silo, TimeSpan patience)
    {
        var (app, request, problems) = (run.Invocation.App, run.Request, new Problems());
        var hosts = SshSettings.HostsOf(request.Settings);
        using var services = AgentServices.ForChecks(app, request.Settings);
        var bundle = Bundle.Of(app, request, services, request.Settings.Get(SshSettings.Build));
        Prepare(hosts, bundle, patience, problems);
        var plan = new FleetPlan([.. _machines.Select(machine => (machine.Host, machine.Facts))], hosts.Count, request, services.Transport);
        problems.AddRange(plan.Problems());
        problems.ThrowIfAny();

        var loopback = TransportSettings.TargetsOf(services.Transport).Where(target => target.Url.IsLoopback).ToDictionary();
        var backend = run.HasLocalBackend ? loopback : [];
        ExplainLoopback(loopback.Count > 0);
        var destinations = backend.Values.Select(url => new DnsEndPoint(url.IdnHost, url.Port))
            .Append(new DnsEndPoint(silo.Address.ToString(), silo.Port)).ToList();
        var names = plan.Names();
        foreach (var (index, machine) in _machines.Index())
        {
            var sources = machine.Facts.OwnOf(services.Transport.SourceAddresses)
                .Select(source => new SettingValue(TransportSettings.SourceAddresses.Name, source.ToString()));
            var settings = new SettingValues([.. bundle.CertificatesIn(machine.Folder).Values, .. sources]);
            var feeds = bundle.FeedsIn(machine.Folder);
            Watch(machine);
            machine.Start(
                new MachineOrders([.. names[index]], key.ToLine(), silo.ToString(), backend, settings, feeds, TelemetryVariables()),
                destinations,
                vouch);
            var copied = machine.FilesCopied == 0 ? "nothing to copy" : $"{Figures.Count(machine.FilesCopied, "file")} copied";
            Say($"{machine.Host}: {Figures.Count(plan.Agents[index], "agent")} on {Figures.Count(machine.Facts.Cores, "core")}, {copied}.");
        }

        return plan.Agents.Sum();
    }

    /// <summary>Ends the agents, and fetches their files.</summary>
    public void Dispose()
    {
        _isEnding = true;
        Task.WaitAll(_machines.Select(machine => DedicatedThread.Run(() =>
        {
            using (machine)
            {
                if (!machine.End())
                {
                    Terminal.Warn(
                        $"What the agents of {machine.Host} wrote was not fetched, because its link closed: {machine.LinkClosed.Result}. "
                        + $"They stop by themselves, and leave their figures in {machine.ResultsFolder} there.");
                }
            }
        })));
    }

    // Local agents inherit these, and export their spans by them.
    private static Dictionary<string, string> TelemetryVariables() => Environment.GetEnvironmentVariables().Cast<DictionaryEntry>()
        .Where(variable => ((string)variable.Key).StartsWith("OTEL_", StringComparison.Ordinal))
        .ToDictionary(variable => (string)variable.Key, variable => (string?)variable.Value ?? "");

    private void Prepare(List<SshHost> hosts, Bundle bundle, TimeSpan patience, Problems problems)
    {
        var interrupted = run.Invocation.Interrupted;
        using var turns = new SemaphoreSlim(MaxPreparing);
        var preparing = hosts.ConvertAll(host => DedicatedThread.Run(() =>
        {
            turns.Wait(interrupted);
            try
            {
                return Machine.Open(host, bundle, run, patience);
            }
            finally
            {
                turns.Release();
            }
        }));
        Task.WaitAny(Task.WhenAll(preparing));
        _machines.AddRange(preparing.Where(one => one.IsCompletedSuccessfully).Select(one => one.Result));
        interrupted.ThrowIfCancellationRequested();
        foreach (var failed in preparing.Where(one => !one.IsCompletedSuccessfully))
        {
            try
            {
                failed.GetAwaiter().GetResult();
            }
            catch (UsageException refused)
            {
                problems.AddRange(refused.Problems);
            }
        }
    }

    private void ExplainLoopback(bool isTargeted)
    {
        if (isTargeted && run.HasLocalBackend)
        {
            run.Report(new Notice(
                NoticeKind.Warning,
                "With no --target, the machines reach the local backend through SSH. That adds to every time, and carries no UDP."));
        }
        else if (isTargeted)
        {
            Say("The target is on loopback, where each machine finds itself.");
        }
    }

    private void Watch(Machine machine)
    {
        _ = machine.Faltered.ContinueWith(_ => _faltered.Cancel(), TaskScheduler.Default);
        _ = machine.LinkClosed.ContinueWith(
            closed =>
            {
                if (!_isEnding)
                {
                    run.Report(new Notice(NoticeKind.Warning, $"The link to {machine.Host} was lost: {closed.Result}."));
                }
            },
            TaskScheduler.Default);
    }

    private void Say(string text)
    {
        if (!run.IsQuiet)
        {
            Terminal.WriteLine(text);
        }
    }
}
