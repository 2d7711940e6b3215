using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Time.Testing;
using Swarm.Abstractions;
using Swarm.Core.Blackboard;
using Swarm.Results;

namespace Swarm.Core.Tests.Blackboard;

/// <summary>What the blackboard means, whichever store holds it. Instances sit on two agents in turn.</summary>
internal abstract class BlackboardContract
{
    private static readonly TimeSpan Minute = TimeSpan.FromMinutes(1);

    private RunBlackboard[] _agents;
    private int _instances;
    private string _file;

    protected FakeTimeProvider Time { get; private set; }

    [SetUp]
    public async Task OpenRun()
    {
        (Time, _instances, _file) = (new FakeTimeProvider(), 0, Path.GetTempFileName());
        var services = new ServiceCollection().BuildServiceProvider();
        _agents = [.. (await OpenStores(2)).Select((store, i) => new RunBlackboard(store, new Shard(i, 2), services) { IsTimed = true })];
    }

    [TearDown]
    public void DeleteFeed() => File.Delete(_file);

    [Test]
    public async Task Tickets_are_copied_and_come_oldest_first_with_their_owner()
    {
        var (owner, taker) = (NewInstance(), NewInstance());
        var placed = await owner.Tickets.PlaceTicket(new Seat(1));
        await owner.Tickets.PlaceTicket(new Seat(2));

        var first = await taker.Tickets.TryGetTicket<Seat>().ThrowIfTicketIsNull();
        var second = await taker.Tickets.TryGetTicket<Seat>().ThrowIfTicketIsNull();
        await placed.WaitUntilTaken();

        Assert.That((first.Number, second.Number, first.Owner), Is.EqualTo((1, 2, owner.Name)));
        Assert.That(await Look(taker), Is.Null);
        Assert.That(await placed.Withdraw(), Is.False);
        Assert.That(taker.Notes.First(), Is.EqualTo((NoteKind.TicketTaken, owner.Notes.First().Data)));
    }

    [Test]
    public async Task A_ticket_goes_to_its_owner_only_when_asked()
    {
        var owner = NewInstance();
        await owner.Tickets.PlaceTicket(new Seat(1));

        Assert.That(await Look(owner), Is.Null);
        Assert.That(await owner.Tickets.TryGetTicket<Seat>(includeOwn: true), Is.Not.Null);
    }

    [Test]
    public async Task Types_and_keys_have_queues_of_their_own()
    {
        var (owner, taker) = (NewInstance(), NewInstance());
        await owner.Tickets.PlaceTicket(new Other());
        await owner.Tickets.PlaceTicket(new Seat(1), key: "eu");
        await owner.Tickets.PlaceTicket(new Seat(2), key: "us");

        Assert.That(await Look(taker), Is.Null);
        Assert.That((await taker.Tickets.TryGetTicket<Seat>(key: "us")).Number, Is.EqualTo(2));
    }

    [Test]
    public async Task A_ticket_expires()
    {
        var (owner, taker) = (NewInstance(), NewInstance());
        var placed = await owner.Tickets.PlaceTicket(new Seat(1), expiry: TimeSpan.FromMilliseconds(50));
        Time.Advance(TimeSpan.FromMilliseconds(50));

        await Assert.ThatAsync(() => placed.WaitUntilTaken(), Throws.TypeOf<WaitTimeoutException>().With.Message.Contains("expired"));
        Assert.That(await Look(taker), Is.Null);
    }

    [Test]
    public async Task A_full_queue_refuses_a_ticket_and_keeps_the_others()
    {
        var (owner, taker) = (NewInstance(), NewInstance());
        await owner.Tickets.PlaceTicket(new Seat(1), capacity: 1);

        await Assert.ThatAsync(
            () => owner.Tickets.PlaceTicket(new Seat(2), capacity: 1), Throws.InvalidOperationException.With.Message.Contains("full at 1"));
        Assert.That((await Look(taker)).Number, Is.EqualTo(1));
        Assert.That(await Look(taker), Is.Null);
    }

    [Test]
    public async Task A_taker_that_timed_out_was_cancelled_or_was_left_behind_swallows_nothing()
    {
        var (late, cancelled, ended, owner) = (NewInstance(), NewInstance(), NewInstance(), NewInstance());
        var timesOut = late.Tickets.TryGetTicket<Seat>().ThrowIfTicketIsNull();
        var isCancelled = cancelled.Tickets.TryGetTicket<Seat>(Minute);
        var isLeft = ended.Tickets.TryGetTicket<Seat>(Minute);

        Time.Advance(late.WaitTimeout);
        await cancelled.Cancel.CancelAsync();
        await ended.Board.EndIteration();

        await Assert.ThatAsync(() => timesOut, Throws.TypeOf<WaitTimeoutException>().With.Message.Contains("10 s for Ticket(Seat)"));
        await Assert.ThatAsync(() => isCancelled, Throws.InstanceOf<OperationCanceledException>());
        await Assert.ThatAsync(() => isLeft, Throws.InstanceOf<OperationCanceledException>());
        await owner.Tickets.PlaceTicket(new Seat(1));
        Assert.That(await Look(late), Is.Not.Null);
        Assert.That(late.Samples.Select(sample => sample.Outcome), Is.EqualTo([Outcome.Timeout, Outcome.Ok]));
    }

    [Test]
    public async Task A_ticket_is_withdrawn_with_its_iteration_or_if_placed_in_SetUp_with_its_instance()
    {
        var (owner, taker) = (NewInstance(), NewInstance());
        owner.Iteration = -1;
        await owner.Tickets.PlaceTicket(new Seat(1));
        await owner.Tickets.PlaceTicket(new Other());
        owner.Iteration = 0;
        await owner.Tickets.PlaceTicket(new Seat(2));

        await owner.Board.EndIteration();
        Assert.That((await Look(taker)).Number, Is.EqualTo(1));
        Assert.That(await Look(taker), Is.Null);

        await owner.Board.EndInstance();
        Assert.That(await taker.Tickets.TryGetTicket<Other>(TimeSpan.Zero), Is.Null);
    }

    [Test]
    public async Task Several_tickets_are_taken_together_or_not_at_all()
    {
        var (owner, taker) = (NewInstance(), NewInstance());
        var tooMany = taker.Tickets.TryGetTickets<Seat>(3).ThrowIfTicketIsNull();
        await owner.Tickets.PlaceTicket(new Seat(1));
        await owner.Tickets.PlaceTicket(new Seat(2));
        Time.Advance(taker.WaitTimeout);

        await Assert.ThatAsync(() => tooMany, Throws.TypeOf<WaitTimeoutException>().With.Message.Contains("held 2"));
        Assert.That((await taker.Tickets.TryGetTickets<Seat>(2)).Select(seat => seat.Number), Is.EqualTo([1, 2]));
    }

    [Test]
    public async Task Many_large_tickets_arrive_whole_and_in_order()
    {
        var (owner, taker, text) = (NewInstance(), NewInstance(), new string('x', 60_000));
        var takes = Enumerable.Range(0, 40).Select(_ => taker.Tickets.TryGetTicket<Other>()).ToList();

        await Task.WhenAll(Enumerable.Range(0, 40).Select(number => owner.Tickets.PlaceTicket(new Other($"{number}{text}"))));

        Assert.That(
            (await Task.WhenAll(takes)).Select(ticket => ticket.Text),
            Is.EqualTo(Enumerable.Range(0, 40).Select(number => $"{number}{text}")));
    }

    [Test]
    public async Task Among_a_thousand_instances_no_ticket_is_lost_or_delivered_twice()
    {
        var groups = await Task.WhenAll(Enumerable.Range(0, 1000).Select(number => (number, instance: NewInstance())).ToList().Select(one =>
            Task.Run(async () =>
            {
                if (await one.instance.Board.RoundRobinRole(("leader", 1), ("member", 3)) == "leader")
                {
                    var seats = await one.instance.Tickets.TryGetTickets<Seat>(3).ThrowIfTicketIsNull();
                    return seats.Select(seat => seat.Number).Append(one.number);
                }

                await (await one.instance.Tickets.PlaceTicket(new Seat(one.number))).WaitUntilTaken();
                return [];
            })));

        Assert.That(groups.SelectMany(group => group).Order(), Is.EqualTo(Enumerable.Range(0, 1000)));
    }

    [Test]
    public async Task Takers_that_give_up_while_tickets_arrive_lose_none()
    {
        var (owner, last) = (NewInstance(), NewInstance());
        var takers = Enumerable.Range(0, 200).Select(_ => NewInstance()).ToList();
        var takes = takers.ConvertAll(taker => taker.Tickets.TryGetTicket<Seat>());

        await Task.WhenAll(
            Task.Run(() => Task.WhenAll(Enumerable.Range(0, 200).Select(number => owner.Tickets.PlaceTicket(new Seat(number))))),
            Task.Run(() => Time.Advance(owner.WaitTimeout)));
        var taken = (await Task.WhenAll(takes)).OfType<Seat>().ToList();
        taken.AddRange(await last.Tickets.TryGetTickets<Seat>(200 - taken.Count, TimeSpan.Zero));

        Assert.That(taken.Select(seat => seat.Number).Order(), Is.EqualTo(Enumerable.Range(0, 200)));
    }

    [Test]
    public async Task At_the_end_of_a_timed_run_a_partner_may_still_come_and_the_rest_are_cancelled_soon()
    {
        var (served, owner, alone) = (NewInstance(), NewInstance(), NewInstance());
        await Task.WhenAll(served.Stop.CancelAsync(), alone.Stop.CancelAsync());
        var take = served.Tickets.TryGetTicket<Seat>().ThrowIfTicketIsNull();
        Time.Advance(TimeSpan.FromSeconds(3));
        await owner.Tickets.PlaceTicket(new Seat(1));
        await take;

        var hopeless = alone.Tickets.TryGetTicket<Seat>(Minute).ThrowIfTicketIsNull();
        Time.Advance(TimeSpan.FromSeconds(3 + 2));

        await Assert.ThatAsync(() => hopeless, Throws.TypeOf<RunEndingException>());
        Assert.That(alone.Samples.Single().Outcome, Is.EqualTo(Outcome.Cancelled));
    }

    [Test]
    public async Task Roles_are_dealt_in_turn_and_repeats_count()
    {
        var dealt = "";
        for (var i = 0; i < 6; i++)
        {
            var board = NewInstance().Board;
            dealt += await board.RoundRobinRole("a", "b", "b") + await board.RoundRobinRole(("X", 1), ("never", 0), ("Y", 5));
        }

        Assert.That(dealt, Is.EqualTo("aXbYbYaYbYbY"));
    }

    [Test]
    public async Task A_counter_gives_each_value_once()
    {
        FakeInstance[] instances = [NewInstance(), NewInstance()];

        var values = await Task.WhenAll(Enumerable.Range(0, 500).Select(i => Task.Run(() => instances[i % 2].Board.Increment("n"))));

        Assert.That(values.Order(), Is.EqualTo(Enumerable.Range(1, 500)));
        Assert.That(await instances[0].Board.Increment("n", -100), Is.EqualTo(400));
        Assert.That(await instances[1].Board.ReadCounter("unused"), Is.Zero);
    }

    [Test]
    public async Task A_barrier_releases_its_waiters_only_when_all_have_come_and_times_the_release()
    {
        var early = Enumerable.Range(0, 4999).Select(_ => NewInstance()).ToList();
        var waits = early.ConvertAll(instance => instance.Board.Barrier("go", 5000));
        await Task.WhenAll(early[0].Settle(), early[1].Settle());
        Time.Advance(TimeSpan.FromSeconds(5));
        Assert.That(waits.Count(wait => wait.IsCompleted), Is.Zero);

        await Task.WhenAll([.. waits, NewInstance().Board.Barrier("go", 5000)]);

        Assert.That(early.Select(instance => instance.Timings.Single()), Is.All.EqualTo(("go release", TimeSpan.Zero)));
    }

    [Test]
    public async Task A_barrier_that_times_out_tells_every_waiter_how_many_came()
    {
        FakeInstance[] instances = [NewInstance(), NewInstance(), NewInstance()];
        var waits = Array.ConvertAll(instances, instance => instance.Board.Barrier("go", 5));
        await Task.WhenAll(instances.Select(instance => instance.Settle()));
        await Assert.ThatAsync(
            () => NewInstance().Board.Barrier("go", 4), Throws.InvalidOperationException.With.Message.Contains("5, not 4"));
        Time.Advance(Minute);

        foreach (var wait in waits)
        {
            await Assert.ThatAsync(() => wait, Throws.TypeOf<WaitTimeoutException>().With.Message.Contains("3 of 5 came"));
        }
    }

    [Test]
    public async Task A_unique_feed_gives_each_row_once_and_then_fails_clearly()
    {
        var feed = FeedOf(100, FeedMode.Unique);

        var rows = await Task.WhenAll(Enumerable.Range(0, 100).Select(_ => NewInstance().Board.NextRow(feed)));

        Assert.That(rows.Select(row => row.Id).Order(), Is.EqualTo(Enumerable.Range(0, 100)));
        await Assert.ThatAsync(
            () => NewInstance().Board.NextRow(feed), Throws.TypeOf<FeedException>().With.Message.Contains("all 100 rows"));
    }

    [Test]
    public async Task A_leased_row_comes_back_when_its_holder_ends()
    {
        var (feed, standing, passing, next) = (FeedOf(2, FeedMode.Leased), NewInstance(), NewInstance(), NewInstance());
        standing.Iteration = -1;
        await standing.Board.NextRow(feed);
        await passing.Board.NextRow(feed);
        await standing.Board.EndIteration();
        await Assert.ThatAsync(() => next.Board.NextRow(feed), Throws.TypeOf<FeedException>().With.Message.Contains("leased"));

        await passing.Board.EndIteration();
        Assert.That((await next.Board.NextRow(feed)).Id, Is.EqualTo(1));
        await standing.Board.EndInstance();
        Assert.That((await next.Board.NextRow(feed)).Id, Is.Zero);
    }

    [Test]
    public async Task A_circular_feed_starts_again_and_a_random_one_follows_the_seed()
    {
        Assert.That(await Draw(NewInstance(), FeedOf(3, FeedMode.Circular)), Is.EqualTo([0, 1, 2, 0, 1, 2, 0, 1]));

        var random = FeedOf(3, FeedMode.Random);
        var drawn = await Draw(NewInstance(), random);
        Assert.That(drawn, Is.EqualTo(await Draw(NewInstance(), random)));
        Assert.That(drawn.Distinct().Count(), Is.GreaterThan(1));
    }

    /// <summary>The stores through which so many agents reach one new blackboard.</summary>
    protected abstract Task<IBlackboardStore[]> OpenStores(int agents);

    protected FakeInstance NewInstance() => new(_agents[_instances % _agents.Length], $"Test#{_instances++}", Time);

    private static Task<Seat> Look(FakeInstance instance) => instance.Tickets.TryGetTicket<Seat>(TimeSpan.Zero);

    private static async Task<List<int>> Draw(FakeInstance instance, Feed<Row> feed)
    {
        List<int> ids = [];
        while (ids.Count < 8)
        {
            ids.Add((await instance.Board.NextRow(feed)).Id);
        }

        return ids;
    }

    private Feed<Row> FeedOf(int rows, FeedMode mode)
    {
        File.WriteAllText(_file, $"id\n{string.Join('\n', Enumerable.Range(0, rows))}");
        return new Feed<Row>(_file, mode);
    }

    protected sealed record Seat(int Number) : SwarmTicketBase;

    private sealed record Other(string Text = "") : SwarmTicketBase;

    private sealed record Row(int Id);
}
