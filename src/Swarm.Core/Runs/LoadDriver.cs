using System.Globalization;
using Swarm.Core.Instances;
using Swarm.Core.Timing;
using Swarm.Core.Workers;
using Swarm.Results;

namespace Swarm.Core.Runs;

/// <summary>
/// Takes some loads through set-up, pacing and wind-down, on the calling thread. Every wait is bounded, so no scenario can keep the
/// process alive.
/// </summary>
internal sealed class LoadDriver(AgentRun agent, IReadOnlyList<ScenarioLoad> loads)
{
    private static readonly TimeSpan LongestSetUp = TimeSpan.FromMinutes(5);
    private static readonly TimeSpan LongestStuck = TimeSpan.FromMinutes(2);
    private static readonly TimeSpan ShortestStall = TimeSpan.FromSeconds(5);
    private static readonly TimeSpan LookAgain = TimeSpan.FromSeconds(2);

    public IReadOnlyList<ScenarioLoad> Loads => loads;

    private RunClock Clock => agent.Clock;

    private TimeSpan LongestStall => agent.Grace > ShortestStall ? agent.Grace : ShortestStall;

    /// <summary>Makes the first instances, and waits until each has finished <c>SetUp</c>.</summary>
    public void SetUp()
    {
        if (agent.IsStopRequested)
        {
            return;
        }

        ForEach(load => load.Prepare());
        if (!WaitWhileProgress(() => agent.IsStopRequested ? 0 : loads.Sum(load => load.SettingUp), LongestSetUp))
        {
            var names = string.Join(", ", loads.Where(load => load.SettingUp > 0).Select(load => load.Scenario.Name));
            agent.Notify(new Notice(
                NoticeKind.Failed, $"No SetUp of {names} has ended for {LongestSetUp.Minutes} minutes.", StopsRun: true));
        }
    }

    public void Begin() => ForEach(load => load.Begin());

    public void Stop() => ForEach(load => load.Stop());

    /// <summary>Paces the loads, and any that run <paramref name="beside"/> them, until they have ended or their grace is over.</summary>
    public void Pace(IReadOnlyList<ScenarioLoad> beside)
    {
        ScenarioLoad[] all = [.. loads, .. beside];
        var nextProbe = Clock.Now + Clock.ToTicks(LongestStall);
        for (var stopped = false; ;)
        {
            if (agent.IsStopRequested && !stopped)
            {
                stopped = true;
                Stop();
            }

            var now = Clock.Now;
            if (now >= nextProbe)
            {
                nextProbe = now + Clock.ToTicks(LongestStall);
                ProbeEndlessLoads();
            }

            var next = nextProbe;
            foreach (var load in all)
            {
                next = Math.Min(next, load.Tick(now));
            }

            if (loads.All(static load => load.IsGraceOver || (!load.WantsInstances && load.WorkerCount == 0)))
            {
                return;
            }

            agent.Pacer.SleepUntil(next);
        }
    }

    /// <summary>Waits for the last instances to tear down, then counts and names those that do not.</summary>
    public void WindDown()
    {
        int Left() => loads.Sum(load => load.WorkerCount);
        if (WaitWhileProgress(Left, LookAgain))
        {
            return;
        }

        // Scenarios may have blocked every pool thread, and the pool adds only one or two a second.
        ThreadPool.GetMinThreads(out var threads, out var ioThreads);
        if (ThreadPool.PendingWorkItemCount > 0)
        {
            ThreadPool.SetMinThreads(
                Math.Max(threads, ThreadPool.ThreadCount + Math.Min(Left(), 256) + Environment.ProcessorCount),
                ioThreads);
        }

        var tearingDown = loads.SelectMany(load => load.Workers()).Any(worker => worker.Instance?.CurrentStep == FailureStep.TearDown);
        if (!WaitWhileProgress(Left, tearingDown ? LongestStall : LookAgain))
        {
            ForEach(load => load.Cancel(_ => true));
            WaitWhileProgress(Left, LookAgain);
            ForEach(AbandonRest);
        }
    }

    private void AbandonRest(ScenarioLoad load)
    {
        var stuck = load.Workers().Select(worker => worker.Instance).OfType<ScenarioInstance>().ToList();
        if (stuck.Count > 0)
        {
            var example = stuck.Find(instance => instance.CurrentStep is not null) ?? stuck[0];
            agent.Notify(new Notice(NoticeKind.Failed, string.Create(
                CultureInfo.InvariantCulture,
                $"{load.Scenario.Name} blocked its thread and could not be torn down: {stuck.Count} left, "
                + $"such as {example.Context.Name} in {example.CurrentStep?.ToString() ?? "a handler"}. "
                + $"Await, rather than use .Result, .Wait(), Thread.Sleep or an endless loop.")));
            stuck.ForEach(instance => instance.Abandon());
        }
    }

    // A run that only a number of iterations ends would wait for ever on instances that start no more.
    private void ProbeEndlessLoads()
    {
        foreach (var load in loads.Where(load => !load.HaveStartsEnded && load.IsEndedOnlyByIterations))
        {
            var workers = load.Workers();
            load.OnProbed(StallOf(load, workers) is { } stall ? new Notice(NoticeKind.Failed, stall, StopsRun: true) : null);
            Array.ForEach(workers, worker => worker.Probe());
        }
    }

    private static string? StallOf(ScenarioLoad load, Worker[] workers) =>
        workers.Length == 0 ? null
        : workers.All(worker => worker.IsProbed) ? $"Every instance of {load.Scenario.Name} has blocked its thread."
        : !load.Scenario.Plan.IsSupporting && workers.All(worker => worker.IsParked)
            ? $"Every instance of {load.Scenario.Name} waits for the run to stop, and the run waits for more iterations. "
                + "Give it a --duration."
        : workers.All(worker => worker.Instance?.IsStuckFor(LongestStuck) == true)
            ? $"Every instance of {load.Scenario.Name} has been stuck for {LongestStuck.Minutes} minutes, "
                + "so no more iterations could start."
        : null;

    /// <returns>True once <paramref name="left"/> is 0; false if it has not changed for <paramref name="limit"/>.</returns>
    private bool WaitWhileProgress(Func<int> left, TimeSpan limit)
    {
        var watch = new ProgressWatch(Clock.ToTicks(limit));
        while (left() is var count and > 0)
        {
            var now = Clock.Now;
            var deadline = watch.Look(count, now, Clock.ToTicks(Clock.Collected));
            if (now >= deadline)
            {
                return false;
            }

            agent.Pacer.SleepUntil(Math.Min(deadline, now + Clock.ToTicks(LookAgain / 4)));
        }

        return true;
    }

    private void ForEach(Action<ScenarioLoad> action)
    {
        foreach (var load in loads)
        {
            action(load);
        }
    }
}
