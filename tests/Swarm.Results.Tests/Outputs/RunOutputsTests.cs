using System.Collections.Concurrent;
using Microsoft.Extensions.Time.Testing;

namespace Swarm.Results.Tests.Outputs;

[FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
internal sealed class RunOutputsTests
{
    private static readonly SyntheticRun Run = new() { Seconds = 3, PerSecond = 1 };

    private readonly ConcurrentQueue<string> _warnings = [];
    private readonly FakeTimeProvider _time = new();

    [Test]
    public void An_output_hears_the_start_each_second_and_the_end_and_is_then_disposed()
    {
        var output = new Recording();

        Drive(Run, output);

        Assert.That(output.Calls, Is.EqualTo(["start", "second 0", "second 1", "second 2", "end", "dispose"]));
        Assert.That(_warnings, Is.Empty);
    }

    [Test]
    public void An_output_that_throws_is_warned_of_once_and_still_hears_the_rest()
    {
        var output = new Recording(_ => throw new IOException("The disk is full."));

        Drive(Run, output);

        Assert.That(output.Calls, Has.Count.EqualTo(6));
        Assert.That(_warnings, Has.One.Items.And.One.Contains("Recording failed").And.One.Contains("The disk is full."));
    }

    [Test]
    public void An_output_that_blocks_for_good_holds_up_neither_the_run_nor_another_output()
    {
        using var never = new SemaphoreSlim(0);
        using var healthyEnded = new ManualResetEventSlim();
        var blocked = new Recording(call => _ = call == "start" && never.Wait(Timeout.Infinite));
        var healthy = new Recording(call => (call == "dispose" ? healthyEnded.Set : (Action)null)?.Invoke());

        var driving = Task.Run(() => Drive(Run, blocked, healthy));
        healthyEnded.Wait();
        _time.Advance(RunOutputs.TimeToFinish);
        driving.Wait();

        Assert.That(healthy.Calls, Has.Count.EqualTo(6));
        Assert.That(_warnings, Has.Some.Contains("did not finish within 30 s"));
        never.Release();
    }

    [Test]
    public void An_output_that_falls_behind_misses_seconds_past_its_bound_and_gets_only_the_latest_progress()
    {
        using var gate = new ManualResetEventSlim();
        var output = new Recording(_ => gate.Wait());
        using var outputs = new RunOutputs(_warnings.Enqueue, _time);
        outputs.Add(output);
        outputs.Start(new RunStart(Run.Plan, null));

        var result = (Run with { Seconds = OutputThread.MaxQueuedSeconds + 7 }).Result(outputs.Second);
        outputs.Progress(result with { Seed = 1 });
        outputs.Progress(result with { Seed = 2 });
        gate.Set();
        outputs.End(result);

        Assert.That(output.Calls.TakeLast(4), Is.EqualTo(["second 299", "progress 2", "end", "dispose"]));
        Assert.That(_warnings, Has.One.Contains("missed 7 of the run's seconds"));
    }

    [Test]
    public void The_outputs_of_a_run_that_was_refused_are_only_disposed()
    {
        var output = new Recording();
        using (var outputs = new RunOutputs(_warnings.Enqueue, _time))
        {
            outputs.Add(output);
        }

        Assert.That(output.Calls, Is.EqualTo(["dispose"]));
    }

    private void Drive(SyntheticRun run, params RunOutput[] all)
    {
        using var outputs = new RunOutputs(_warnings.Enqueue, _time);
        Array.ForEach(all, outputs.Add);
        outputs.Start(new RunStart(run.Plan, null));
        outputs.End(run.Result(outputs.Second));
    }

    private sealed class Recording(Action<string> then = null) : RunOutput, IDisposable
    {
        public ConcurrentQueue<string> Calls { get; } = [];

        public override void OnStart(RunStart run) => Hear("start");

        public override void OnSecond(RunSecond second) => Hear($"second {second.Second}");

        public override void OnProgress(RunResult soFar) => Hear($"progress {soFar.Seed}");

        public override void OnEnd(RunResult result) => Hear("end");

        public void Dispose() => Hear("dispose");

        private void Hear(string call)
        {
            Calls.Enqueue(call);
            then?.Invoke(call);
        }
    }
}
