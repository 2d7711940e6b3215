using Microsoft.Extensions.Time.Testing;

namespace Swarm.Transport.Tests.Network;

public sealed class DatagramLaneTests
{
    private const int Sent = 40_000;

    [TestCase(0.05, 1, 1.05)]
    [TestCase(0.05, 5, 5)]
    [TestCase(0.9, 2, 10)]
    public async Task Loss_takes_its_share_in_runs_of_the_length_asked_for(double loss, double burst, double meanRun)
    {
        var arrived = await Arrivals(network => (network.Loss, network.LossBurst) = (loss, burst));
        var runs = arrived.Zip(arrived.Skip(1), (one, next) => next - one - 1).Where(gap => gap > 0);

        Assert.That(1 - ((double)arrived.Count / Sent), Is.EqualTo(loss).Within(0.008));
        Assert.That(runs.Average(), Is.EqualTo(meanRun).Within(10).Percent);
    }

    [Test]
    public async Task Duplicates_and_reordering_take_their_shares_and_lose_nothing()
    {
        var arrived = await Arrivals(network => (network.Duplicates, network.Reordering) = (0.1, 0.2));

        Assert.That(arrived.Distinct().Count(), Is.InRange(Sent - 1, Sent));
        Assert.That(arrived.Count - Sent, Is.EqualTo(Sent * 0.1).Within(6).Percent);
        Assert.That(arrived.Zip(arrived.Skip(1)).Count(pair => pair.Second < pair.First), Is.EqualTo(Sent * 0.2).Within(6).Percent);
    }

    [Test]
    public async Task The_seed_decides_which_datagrams_are_lost()
    {
        var first = await Arrivals(network => network.Loss = 0.1, seed: 7);

        Assert.That(first.SequenceEqual(await Arrivals(network => network.Loss = 0.1, seed: 7)));
        Assert.That(first.SequenceEqual(await Arrivals(network => network.Loss = 0.1, seed: 8)), Is.False);
    }

    [Test]
    public async Task A_datagram_that_nothing_overtakes_arrives_a_little_later()
    {
        var time = new FakeTimeProvider();
        await using var bot = new TestBot("ws", time: time);
        bot.Network.Reordering = 0.5;
        var arrived = new TaskCompletionSource();
        bot.Network.Faults.OpenDatagramLane(MessageKind.Push).Disturb(arrived.SetResult);
        Assert.That(arrived.Task.IsCompleted, Is.False);

        time.Advance(TimeSpan.FromMilliseconds(100));
        await arrived.Task.Soon();
    }

    [Test]
    public async Task A_bandwidth_cap_queues_one_second_of_datagrams_and_discards_the_rest()
    {
        await using var bot = new TestBot("ws", time: new FakeTimeProvider());
        bot.Network.BytesPerSecond = 1000;
        var (lane, arrived) = (bot.Network.Faults.OpenDatagramLane(MessageKind.Push).Delay, 0);
        for (var sent = 0; sent < 50; sent++)
        {
            lane.Pass(MessageKind.Push, "update", 100, _ => arrived++);
        }

        await lane.Flush().Soon();
        Assert.That(arrived, Is.EqualTo(11));
    }

    [TestCase(false, 1)]
    [TestCase(true, 0)]
    public async Task A_goodbye_that_follows_the_end_of_its_bot_arrives_unless_the_bot_was_in_a_black_hole(bool isInBlackHole, int arrivals)
    {
        await using var bot = new TestBot("ws");
        bot.Network.Latency = TimeSpan.FromHours(1);
        if (isInBlackHole)
        {
            bot.Network.BlackHole();
        }

        var (lane, arrived) = (bot.Network.Faults.OpenDatagramLane(MessageKind.Request), 0);
        await bot.Interrupt(Interruption.BotEnded);
        lane.Disturb(() => lane.Delay.Pass(MessageKind.Request, "bye", 1, _ => arrived++));

        Assert.That(arrived, Is.EqualTo(arrivals));
    }

    [TestCase(5)]
    [TestCase(-0.1)]
    [TestCase(double.NaN)]
    public async Task What_is_no_share_is_refused(double loss)
    {
        await using var bot = new TestBot("ws");

        Assert.That(() => bot.Network.Loss = loss, Throws.TypeOf<ArgumentOutOfRangeException>().With.Message.Contains("0.05 for 5%"));
    }

    private static async Task<List<int>> Arrivals(Action<BotNetwork> configure, ulong seed = 1)
    {
        await using var bot = new TestBot("ws", time: new FakeTimeProvider(), seed: seed);
        configure(bot.Network);
        var lane = bot.Network.Faults.OpenDatagramLane(MessageKind.Push);
        List<int> arrived = [];
        foreach (var number in Enumerable.Range(0, Sent))
        {
            lane.Disturb(() => arrived.Add(number));
        }

        return arrived;
    }
}
