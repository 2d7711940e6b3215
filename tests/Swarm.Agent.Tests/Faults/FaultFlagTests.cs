using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Agent.Faults;
using Swarm.Agent.Tests.Verbs.Repro;

namespace Swarm.Agent.Tests.Faults;

internal sealed class FaultFlagTests : ReproFixture
{
    [Test]
    public void A_share_of_the_bots_gets_the_faults_and_the_seed_says_which()
    {
        const string Faults = "--latency 80ms --jitter 5ms --bandwidth 64kB/s --slow-reader 1KiB/s --faulty-bots 25% --seed 3";
        var run = Command($"run Census -i 400 -u 4 {Faults}");
        var first = Seen.Order().ToList();
        Seen.Clear();
        Command($"run Census -i 400 {Faults}");

        Assert.That(first, Has.Count.InRange(70, 130).And.All.EndsWith(" 80 5 64000 1024"));
        Assert.That(Seen.Order(), Is.EqualTo(first));
        Assert.That(run.Output, Does.Contain("Network faults: --latency 80ms"));
    }

    [Test]
    public void Faults_are_in_the_story_and_in_the_rerun()
    {
        var run = Command("run Delayed --latency 2ms");

        Assert.That(run.Output, Does.Match("sender +fault +Latency = 2 ms"));
        Assert.That(Repro(run).Output, Does.Contain("Reproduced"));
    }

    [Test]
    public void A_named_network_gives_its_faults_and_a_flag_beats_it()
    {
        var run = Command("run Delayed --network wifi --latency 2ms");

        Assert.That(run.Output, Does.Contain("Latency = 2 ms").And.Contain("Jitter = 48 ms").And.Contain("Loss = 2%"));
    }

    [Test]
    public void A_timed_fault_strikes_a_bot_that_lives_long_enough()
    {
        Assert.That(Command("run UntilDropped --drop-after 1ms").Exit, Is.Zero);
    }

    [Test]
    public void A_delay_strikes_only_the_message_that_it_names()
    {
        var run = Command("run Delayed --delay sender:request:Hello#2=1ms --delay other:request:Hello=1ms");

        Assert.That(Seen, Is.EqualTo(new[] { "prompt", "late" }));
        Assert.That(run.Output, Does.Contain("No message matched --delay other:request:Hello=1ms"));
    }

    [Test]
    public void A_delay_reads_back_as_it_was_written()
    {
        var delay =
            new MessageDelay("a:b c", new NetworkMessage(MessageKind.Reply, "GET /users/{id}?x=1", 4), TimeSpan.FromMilliseconds(12));

        Assert.That(MessageDelay.Parse($"{delay}"), Is.EqualTo(delay));
    }

    [TestCase("--latency 80", "has no unit")]
    [TestCase("--jitter 2h", "longer than the limit")]
    [TestCase("--bandwidth 64kB", "is not a speed")]
    [TestCase("--bandwidth 0B/s", "out of range")]
    [TestCase("--latency 1ms --faulty-bots 0.1", "is not a share")]
    [TestCase("--latency 1ms --faulty-bots 101%", "is not a share")]
    [TestCase("--loss 0.05", "is not a share")]
    [TestCase("--reorder 60%", "from 0% to 50%")]
    [TestCase("--loss 5% --loss-burst 0.5", "is not the length of a burst")]
    [TestCase("--loss-burst 5", "Add their share")]
    [TestCase("--network 6g", "Write one of fiber, cable")]
    [TestCase("--faulty-bots 10%", "has no fault to give")]
    [TestCase("--delay sender:Hello=1ms", "is not a delay")]
    public void A_bad_fault_is_refused_before_any_load(string flags, string problem)
    {
        var run = Command($"run Census {flags}");

        Assert.That((run.Exit, Seen.Count), Is.EqualTo((2, 0)));
        Assert.That(run.Output, Does.Contain(problem));
    }

    public sealed class Census(ConcurrentQueue<string> seen) : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm)
        {
            if (Spawn<Sender>().Runtime.Context.Network is { } net)
            {
                seen.Enqueue(
                    $"{swarm.Iteration} {net.Latency.Milliseconds} {net.Jitter.Milliseconds} "
                    + $"{net.BytesPerSecond} {net.ReadBytesPerSecond}");
            }

            return Task.CompletedTask;
        }
    }

    public sealed class Delayed(ConcurrentQueue<string> seen) : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var sender = Spawn<Sender>("sender");
            seen.Enqueue(await sender.Send("Hello") > TimeSpan.Zero ? "late" : "prompt");
            seen.Enqueue(await sender.Send("Hello") > TimeSpan.Zero ? "late" : "prompt");
            BotScript.Check(sender.Network.Latency == TimeSpan.Zero);
        }
    }

    public sealed class UntilDropped : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var (bot, dropped) = (Spawn<Sender>().Runtime.Context, new TaskCompletionSource());
            bot.DropConnections += dropped.SetResult;
            bot.WasAskedForFaults = true;
            await dropped.Task.WaitAsync(swarm.Cancellation);
            BotScript.Check(bot.WasDroppedUnasked);
        }
    }
}
