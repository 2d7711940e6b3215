using System.Net;
using System.Security.Cryptography;
using System.Text.Json;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Cluster.Agents;
using Swarm.Cluster.Connection;
using Swarm.Cluster.Protocol;
using Swarm.Cluster.Security;
using Swarm.Cluster.Silo;
using Swarm.Cluster.Ssh;
using Swarm.Core.Runs;
using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Cluster.Controller;

/// <summary><c>--local-agents</c>, <c>--ssh</c> and <c>--join</c>: puts a run's instances on agents.</summary>
internal sealed class ClusterLauncher : IAgentLauncher, ILocalLauncher
{
    public static readonly Setting<int?> LocalAgentCount = Setting.Count(
        "local-agents", "Split the run over this many agent processes on this machine.", max: ILocalLauncher.MaxProcesses) with
    { IsTransient = true, LaunchesAgents = true };

    public static readonly Setting<int?> AgentCount =
        Setting.Count("agents", "With --join: how many agents to wait for and split the run over.", max: 1000) with
        { IsTransient = true, PartOf = ClusterSettings.Join };

    public static readonly Setting<TimeSpan?> JoinTimeout =
        Setting.Duration("join-timeout", "How long to wait for the silo and the agents. Default: 1m.") with { IsTransient = true };

    public IReadOnlyList<Setting> Settings =>
        [LocalAgentCount, SshSettings.Hosts, SshSettings.Build, ClusterSettings.Join, AgentCount, ClusterSettings.Key, JoinTimeout];

    public int? ProcessesHere(RunRequest request) => request.Settings.Get(LocalAgentCount);

    public void Check(RunRequest request, Problems problems)
    {
        var settings = request.Settings;
        var joins = settings.Has(ClusterSettings.Join);
        var chosen = Settings.Where(setting => setting.LaunchesAgents && settings.Has(setting)).ToList();
        if (chosen is [var first, .., var last])
        {
            problems.Add($"{first.Flag} starts a cluster of its own, so it cannot go with {last.Flag}. Leave one out.");
        }
        else if (joins != settings.Has(AgentCount))
        {
            problems.Add(joins
                ? "--join needs --agents N, the number of agents to wait for."
                : "--agents needs --join ADDRESS. For processes on this machine, write --local-agents.");
        }

        if (chosen.Count > 0 && settings.Has(GeneralSettings.Shard))
        {
            problems.Add("--shard is for agents without a cluster, which splits the run by itself. Leave it out.");
        }

        SshSettings.Check(settings, problems);
        if (joins)
        {
            ClusterSettings.KeyToJoin(settings, problems);
        }
    }

    public ILoadHost Launch(ActiveRun run)
    {
        var (settings, invocation) = (run.Request.Settings, run.Invocation);
        var resources = new Resources();
        try
        {
            var id = Invariant(
                $"{TimeProvider.System.GetUtcNow():yyyyMMdd-HHmmss}-{RandomNumberGenerator.GetHexString(12, lowercase: true)}");
            var count = settings.Get(LocalAgentCount) ?? settings.Get(AgentCount) ?? 0;
            var wanted = new Recruitment(
                id, count, CodeStamp.Of(invocation.App), JsonSerializer.Serialize(run.Request, ResultJson.Compact));
            var (grains, agents) = settings.Has(LocalAgentCount) ? StartLocal(run, wanted, resources)
                : settings.Has(SshSettings.Hosts) ? StartOverSsh(run, wanted)
                : Join(run, wanted, resources);
            return new ClusterLoadHost(grains.GetGrain<IRunGrain>(id), agents, notice => Pass(run, notice), invocation.Terminal, resources);
        }
        catch (Exception error)
        {
            resources.Dispose();
            invocation.Interrupted.ThrowIfCancellationRequested();
            if (error is OperationCanceledException)
            {
                throw new UsageException(
                    $"No silo answered in time at {string.Join(", ", settings.Get(ClusterSettings.Join) ?? [])}. "
                    + "Start one with \"silo\", or check --join.");
            }

            throw;
        }
    }

    private static TimeSpan PatienceOf(ActiveRun run) => run.Request.Settings.Get(JoinTimeout) ?? TimeSpan.FromMinutes(1);

    private static CancellationTokenSource Deadline(ActiveRun run, CancellationToken givenUp = default)
    {
        var deadline = CancellationTokenSource.CreateLinkedTokenSource(run.Invocation.Interrupted, givenUp);
        deadline.CancelAfter(PatienceOf(run));
        return deadline;
    }

    private static (IGrainFactory, IReadOnlyList<string>) Join(ActiveRun run, Recruitment wanted, Resources resources)
    {
        using var deadline = Deadline(run);
        var (settings, terminal, problems) = (run.Request.Settings, run.Invocation.Terminal, new Problems());
        var silos = settings.Get(ClusterSettings.Join)!;
        var key = ClusterSettings.KeyToJoin(settings, problems);
        problems.ThrowIfAny();
        if (!silos.All(silo => silo.IsLoopback) && settings.Map(TransportSettings.Targets).Values.Any(target => target.IsLoopback))
        {
            terminal.Warn(
                "The target is on loopback, where each agent finds its own machine. Give --target an address that all of them reach.");
        }

        terminal.WriteLine($"Waiting for {wanted.Agents} {(wanted.Agents == 1 ? "agent" : "agents")} at {string.Join(", ", silos)}.");
        var grains = resources.Add(ClusterConnection.Open(silos, key!, deadline.Token)).Grains;
        return (grains, Recruiter.Recruit(grains, wanted, terminal, deadline.Token));
    }

    private static (IGrainFactory, IReadOnlyList<string>) StartLocal(ActiveRun run, Recruitment wanted, Resources resources)
    {
        var (silo, key) = StartSilo(run, resources);
        var agents = resources.Add(new LocalAgents(key, run.Invocation.Terminal));
        for (var number = 1; number <= wanted.Agents; number++)
        {
            agents.Start(Invariant($"agent-{number:00}"), silo.Address, run.Folder ?? Path.GetTempPath());
        }

        agents.WatchWork(VouchTo(silo, wanted));
        const string Ended = "A local agent ended before it had joined. --local-agents starts this program again with the verb \"agent\", "
            + "so its Main must hand its arguments to Swarm.";
        return RecruitOwn(run, wanted, silo, Ended, agents.AnyExited);
    }

    private static (IGrainFactory, IReadOnlyList<string>) StartOverSsh(ActiveRun run, Recruitment wanted)
    {
        // Fetching the agents' files may take longer than a run waits for its host to be disposed.
        var resources = new Resources();
        run.Afterwards.Add(resources.Dispose);
        var (silo, key) = StartSilo(run, resources);
        var fleet = resources.Add(new Fleet(run, VouchTo(silo, wanted)));
        var count = fleet.Start(key, silo.Address, PatienceOf(run));
        const string Ended = "An agent of --ssh ended, or its link was lost, before it had joined. What it printed is above.";
        return RecruitOwn(run, wanted with { Agents = count }, silo, Ended, fleet.Faltered);
    }

    private static (SiloHost, ClusterKey) StartSilo(ActiveRun run, Resources resources)
    {
        var options = new SiloOptions(new IPEndPoint(IPAddress.Loopback, 0), ClusterKey.CreateLasting());
        return (resources.Add(SiloHost.Start(options, run.Invocation.Interrupted)), options.Key);
    }

    private static Action<WorkingAgents> VouchTo(SiloHost silo, Recruitment wanted)
    {
        var coordinator = silo.Grains.GetGrain<IRunGrain>(wanted.RunId);
        return working => coordinator.Vouch(working).Ignore();
    }

    // Nobody replaces an agent that the controller started, so there is no point in waiting once one has ended.
    private static (IGrainFactory, IReadOnlyList<string>) RecruitOwn(
        ActiveRun run, Recruitment wanted, SiloHost silo, string ifEnded, CancellationToken anyEnded)
    {
        using var deadline = Deadline(run, anyEnded);
        try
        {
            return (silo.Grains, Recruiter.Recruit(silo.Grains, wanted, run.Invocation.Terminal, deadline.Token));
        }
        catch (UsageException) when (anyEnded.IsCancellationRequested)
        {
            throw new UsageException(ifEnded);
        }
    }

    // A terminal's Ctrl-C reaches local agents too. An agent that was stopped on its own has left the load short.
    private static void Pass(ActiveRun run, Notice notice)
    {
        if (notice.Kind != NoticeKind.Interrupted)
        {
            run.Report(notice);
        }
        else if (!run.Invocation.Interrupted.WaitHandle.WaitOne(Timing.RetryDelay))
        {
            run.Report(notice with { Kind = NoticeKind.Invalid });
        }
    }

    /// <summary>Disposed last to first.</summary>
    private sealed class Resources : IDisposable
    {
        private readonly Stack<IDisposable> _all = new();

        public T Add<T>(T resource)
            where T : IDisposable
        {
            _all.Push(resource);
            return resource;
        }

        public void Dispose()
        {
            while (_all.TryPop(out var resource))
            {
                resource.Dispose();
            }
        }
    }
}
