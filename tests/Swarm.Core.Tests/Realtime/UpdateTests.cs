using System.Text.Json;
using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Realtime;

/// <summary>A server that sends an update every 50 ms, on the fake clock. A null is a turn in which nothing comes.</summary>
internal sealed class UpdateTests : EngineFixture
{
    private const string Push = "World";

    private static IEnumerable<TestCaseData> Sequences =>
    [
        Case("whole", [5, 6, 7, 8], lost: 0),
        Case("with holes", [1, 2, 5, 6, 8], lost: 3),
        Case("a late arrival is not lost", [1, 3, 4, 2, 6], lost: 1, reordered: 1),
        Case("a late arrival twice", [1, 3, 2, 2, 3, 4], lost: 0, duplicated: 2, reordered: 1),
        Case("one from before the first makes up for nothing", [2, 1, 4], lost: 1, reordered: 1),
        Case("wrapping around", [253, 254, 0, 255, 1, 3], lost: 1, reordered: 1),
        Case("ending on stragglers", [1, 3, 3, 2], lost: 0, duplicated: 1, reordered: 1),
        Case("beginning again", [.. Rising(0, 20), 22, .. Rising(0, 12), 13], lost: 3),
        Case("a server that repeats itself", [1, .. Enumerable.Repeat<int?>(2, 12), 3], lost: 0, duplicated: 11),
        Case("an outage of over half the numbers", [.. Rising(0, 20), .. Silence(140), .. Rising(160, 3)], lost: 140),
        Case("a stall as long", [.. Rising(0, 20), .. Silence(140), .. Rising(20, 3)], lost: 0),
    ];

    [TestCaseSource(nameof(Sequences))]
    public void Numbers_show_what_was_lost_duplicated_and_reordered(int?[] numbers, long lost, long duplicated, long reordered)
    {
        var row = Row(Play(numbers), Push);

        Assert.That((row.Lost, row.Duplicated, row.Reordered), Is.EqualTo(((long?)lost, (long?)duplicated, (long?)reordered)));
    }

    [Test]
    public void Every_figure_takes_a_threshold_and_is_summed_over_bots()
    {
        var result = Play(
            [.. Rising(0, 10), null, null, .. Rising(12, 8)],
            bots: 3,
            "World lost < 10%", "World lost <= 6", "W* duplicated == 0", "World reordered < 1%", "World tickrate > 19/s",
            "World bandwidth < 2kB/s", "World gap max < 100ms", "Play lost < 1%");

        Assert.That(result.Thresholds.Select(threshold => (threshold.Detail, threshold.Status)), Is.EqualTo(new[]
        {
            ("lost was 10%", ThresholdStatus.Broken),
            ("lost was 6", ThresholdStatus.Held),
            ("duplicated of World was 0", ThresholdStatus.Held),
            ("reordered was 0%", ThresholdStatus.Held),
            ("tickrate was 20/s", ThresholdStatus.Held),
            ("bandwidth was 1.79 kB/s", ThresholdStatus.Held),
            ("max was 150 ms", ThresholdStatus.Broken),
            ("the sequence of \"Play\" is not tracked: call TrackSequence on its subscription", ThresholdStatus.NoData),
        }));
        Assert.That(JsonSerializer.Serialize(Row(result, Push), ResultJson.Compact), Does.Contain("\"lost\":6,"));
    }

    [TestCase(1, ThresholdStatus.Held)]
    [TestCase(40, ThresholdStatus.Broken)]
    public void Updates_that_stop_for_good_are_a_gap_and_keep_no_limit_on_loss(int silentTurns, ThresholdStatus status)
    {
        var result = Play([.. Rising(0, 40), .. Silence(silentTurns)], 1, "World lost < 1%", "World gap max < 1s", "World tickrate > 15/s");

        Assert.That(Row(result, Push).Lost, Is.Zero);
        Assert.That(result.Thresholds.Select(threshold => threshold.Status), Is.All.EqualTo(status));
    }

    [Test]
    public void A_silence_in_which_Swarm_itself_was_stuck_is_not_the_servers()
    {
        var result = Play(
            async (script, world) =>
            {
                world.TrackSequence(number => number);
                await Send(script, world, [.. Rising(0, 40)]);
                world.Publish(40, Push);
                Clock.Advance(Seconds(2));
                await script.Pause(50);
            },
            bots: 1,
            "World lost < 1%");

        Assert.That(result.Verdict, Is.EqualTo(Verdict.Invalid));
        Assert.That(result.Reasons[0], Does.StartWith("Work queued inside Swarm"));
    }

    [Test]
    public void The_time_between_two_sequences_is_neither_loss_nor_gap()
    {
        var result = Play(async (script, world) =>
        {
            var sequence = world.TrackSequence(number => number, step: 3);
            await Send(script, world, [0, 3, 9]);
            sequence.EndSequence();
            await Send(script, world, [.. Silence(10), 90, 93]);
        });

        Assert.That(Row(result, Push).Lost, Is.EqualTo(1));
        Assert.That(Row(result, "World gap").MaxMs, Is.EqualTo(50));
    }

    [Test]
    public void An_input_is_timed_until_the_first_update_that_shows_it_or_to_the_end()
    {
        var result = Play(async (script, world) =>
        {
            var inputs = world.TrackInputs(number => (byte)number);
            foreach (var (input, shown) in new (int, int?)[] { (254, 253), (255, null), (256, 0), (257, 0), (258, 0), (259, 0), (260, 0) })
            {
                inputs.Sent(input);
                await Send(script, world, [shown]);
            }
        });

        // 254 waited for two turns and 255 for one. The last four were never shown.
        var delays = Row(result, "World input delay").Times.Buckets()
            .SelectMany(each => Enumerable.Repeat(each.Value / 1e6, (int)each.Count));
        Assert.That(delays, Is.EqualTo(new[] { 0, 50, 50, 100, 100, 150, 200.0 }).Within(1));
    }

    private static TestCaseData Case(string name, int?[] numbers, long lost, long duplicated = 0, long reordered = 0) =>
        new TestCaseData(numbers, lost, duplicated, reordered).SetArgDisplayNames(name);

    private static IEnumerable<int?> Rising(int from, int count) => Enumerable.Range(from, count).Cast<int?>();

    private static int?[] Silence(int turns) => new int?[turns];

    private static async Task Send(Script script, StreamSubscription<int> world, int?[] numbers)
    {
        foreach (var number in numbers)
        {
            if (number is { } sent)
            {
                world.Publish(sent, Push, bytes: 100);
            }

            await script.Pause(50);
        }
    }

    private RunResult Play(int?[] numbers, int bots = 1, params string[] thresholds) => Play(
        (script, world) =>
        {
            world.TrackSequence(number => (byte)number);
            return Send(script, world, numbers);
        },
        bots,
        thresholds);

    private RunResult Play(Func<Script, StreamSubscription<int>, Task> play, int bots = 1, params string[] thresholds) => Run(
        new Script { OnRun = script => play(script, new StreamSubscription<int>(script.NewBot().Runtime)) },
        new LoopingPlan(bots) { Iterations = bots },
        thresholds);
}
