using System.Net;
using System.Security.Cryptography;
using System.Text.Json;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Cluster.Connection;
using Swarm.Cluster.Protocol;
using Swarm.Cluster.Security;
using Swarm.Cluster.Silo;
using Swarm.Core.Runs;
using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Cluster.Controller;

/// <summary><c>--join</c> and <c>--local-agents</c>: puts a run's instances on agents.</summary>
internal sealed class ClusterLauncher : IAgentLauncher, ILocalLauncher
{
    public static readonly Setting<int?> LocalAgentCount = Setting.Count(
        "local-agents", "Split the run over this many agent processes on this machine.", max: ILocalLauncher.MostProcesses) with
    { IsTransient = true, LaunchesAgents = true };

    public static readonly Setting<int?> AgentCount =
        Setting.Count("agents", "With --join: how many agents to wait for and split the run over.", max: 1000) with { IsTransient = true };

    public static readonly Setting<TimeSpan?> JoinTimeout =
        Setting.Duration("join-timeout", "How long to wait for the silo and the agents. Default: 1m.") with { IsTransient = true };

    public IReadOnlyList<Setting> Settings =>
        [LocalAgentCount, ClusterSettings.Join, AgentCount, ClusterSettings.Key, JoinTimeout];

    public int? ProcessesHere(RunRequest request) => request.Settings.Get(LocalAgentCount);

    public void Check(RunRequest request, Problems problems)
    {
        var settings = request.Settings;
        var joins = settings.Has(ClusterSettings.Join);
        if (joins && settings.Has(LocalAgentCount))
        {
            problems.Add("--local-agents starts a cluster of its own, so it cannot go with --join. Leave one out.");
        }
        else if (joins != settings.Has(AgentCount))
        {
            problems.Add(joins
                ? "--join needs --agents N, the number of agents to wait for."
                : "--agents needs --join ADDRESS. For processes on this machine, write --local-agents.");
        }

        if ((joins || settings.Has(LocalAgentCount)) && settings.Has(GeneralSettings.Shard))
        {
            problems.Add("--shard is for agents without a cluster, which splits the run by itself. Leave it out.");
        }

        if (joins)
        {
            ClusterSettings.KeyToJoin(settings, problems);
        }
    }

    public ILoadHost Launch(ActiveRun run)
    {
        var (settings, invocation) = (run.Request.Settings, run.Invocation);
        var resources = new Resources();
        using var deadline = CancellationTokenSource.CreateLinkedTokenSource(invocation.Interrupted);
        deadline.CancelAfter(settings.Get(JoinTimeout) ?? TimeSpan.FromMinutes(1));
        try
        {
            var id = Invariant(
                $"{TimeProvider.System.GetUtcNow():yyyyMMdd-HHmmss}-{RandomNumberGenerator.GetHexString(12, lowercase: true)}");
            var count = settings.Get(LocalAgentCount) ?? settings.Get(AgentCount)!.Value;
            var wanted = new Recruitment(
                id, count, CodeStamp.Of(invocation.App), JsonSerializer.Serialize(run.Request, ResultJson.Compact));
            var (grains, agents) = settings.Has(LocalAgentCount)
                ? StartLocal(run, wanted, resources, deadline.Token)
                : Join(run, wanted, resources, deadline.Token);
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

    private static (IGrainFactory, IReadOnlyList<string>) Join(
        ActiveRun run, Recruitment wanted, Resources resources, CancellationToken deadline)
    {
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
        var grains = resources.Add(ClusterConnection.Open(silos, key!, deadline)).Grains;
        return (grains, Recruiter.Recruit(grains, wanted, terminal, deadline));
    }

    private static (IGrainFactory, IReadOnlyList<string>) StartLocal(
        ActiveRun run, Recruitment wanted, Resources resources, CancellationToken deadline)
    {
        var options = new SiloOptions(new IPEndPoint(IPAddress.Loopback, 0), ClusterKey.CreateLasting());
        var silo = resources.Add(SiloHost.Start(options, run.Invocation.Interrupted));
        var agents = resources.Add(new LocalAgents(options.Key, run.Invocation.Terminal));
        for (var number = 1; number <= wanted.Agents; number++)
        {
            agents.Start(Invariant($"agent-{number:00}"), silo.Address, run.Folder ?? Path.GetTempPath());
        }

        using var givenUp = CancellationTokenSource.CreateLinkedTokenSource(deadline, agents.AnyExited);
        try
        {
            return (silo.Grains, Recruiter.Recruit(silo.Grains, wanted, run.Invocation.Terminal, givenUp.Token));
        }
        catch (UsageException) when (agents.AnyExited.IsCancellationRequested)
        {
            throw new UsageException(
                "A local agent ended before it had joined. --local-agents starts this program again with the verb \"agent\", "
                + "so its Main must hand its arguments to Swarm.");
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
