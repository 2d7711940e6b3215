using System.Text.Json;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Core.Blackboard;
using Swarm.Results;

namespace Swarm.Core.Tests.Blackboard;

internal sealed class LocalBlackboardTests : BlackboardContract
{
    private string _accounts;

    [OneTimeSetUp]
    public void WriteAccounts() => File.WriteAllText(_accounts = Path.GetTempFileName(), "name\na\nb\nc\nd\ne\n");

    [OneTimeTearDown]
    public void DeleteAccounts() => File.Delete(_accounts);

    [Test]
    public async Task Shards_without_a_cluster_split_a_feed_between_them()
    {
        var feed = new Feed<Account>(_accounts, FeedMode.Unique);
        var (first, second) = (Alone(new Shard(0, 2)).Board, Alone(new Shard(1, 2)).Board);

        var names = "";
        foreach (var board in new[] { first, first, first, second, second })
        {
            names += (await board.NextRow(feed)).Name;
        }

        Assert.That(names, Is.EqualTo("acebd"));
        await Assert.ThatAsync(() => second.NextRow(feed), Throws.TypeOf<FeedException>().With.Message.Contains("shard's 2 of 5"));
    }

    [Test]
    public async Task A_run_that_ends_by_count_gives_partners_their_full_time()
    {
        var instance = Alone(Shard.Whole);
        await instance.Board.Barrier("go", 1);
        await instance.Stop.CancelAsync();

        var first = instance.Board.Barrier("go", 2);
        Time.Advance(TimeSpan.FromSeconds(9));
        await Task.WhenAll(first, instance.Board.Barrier("go", 2));
        var leftOver = instance.Board.Barrier("go", 2);
        Time.Advance(instance.WaitTimeout);

        await Assert.ThatAsync(() => leftOver, Throws.TypeOf<RunEndingException>().With.Message.Contains("1 of 2 came"));
    }

    [Test]
    public async Task A_rerun_gets_the_same_roles_counter_values_and_rows()
    {
        var feed = new Feed<Account>(_accounts, FeedMode.Unique);
        async Task<string> Iterate(IBlackboard board) =>
            $"{await board.RoundRobinRole("x", "y", "z")} {await board.Increment("n")} {(await board.NextRow(feed)).Name}";
        var original = Alone(Shard.Whole);
        await Iterate(original.Board);
        await original.Board.EndIteration();
        original.Iteration++;
        Assert.That(await Iterate(original.Board), Is.EqualTo("y 2 b"));

        var stored = JsonSerializer.Serialize(original.Board.Draws, ResultJson.Compact);
        var replay = new BlackboardReplay(original.Name, JsonSerializer.Deserialize<BlackboardDraws>(stored, ResultJson.Compact));
        var rerun = NewRun(Shard.Whole, new ServiceCollection().AddSingleton(replay));

        Assert.That(await new FakeInstance(rerun, "partner", Time).Board.RoundRobinRole("x", "y", "z"), Is.EqualTo("z"));
        Assert.That(await Iterate(new FakeInstance(rerun, original.Name, Time).Board), Is.EqualTo("y 2 b"));
    }

    [Test]
    public async Task Bad_arguments_are_refused_with_the_cause()
    {
        var board = NewInstance().Board;

        await Assert.ThatAsync(() => board.RoundRobinRole(("a", 0)), Throws.ArgumentException.With.Message.Contains("[a:0]"));
        await Assert.ThatAsync(() => board.Barrier("go", 0), Throws.TypeOf<ArgumentOutOfRangeException>());
        await Assert.ThatAsync(() => board.Increment(new string('n', 1001)), Throws.ArgumentException.With.Message.Contains("1000"));
        await Assert.ThatAsync(
            () => board.Tickets.PlaceTicket(new Letter(new string('x', 70_000))), Throws.ArgumentException.With.Message.Contains("65536"));
    }

    [Test]
    public async Task Named_lists_deal_methods_each_in_its_own_turn_and_strings_alone_are_all_roles()
    {
        static string Lead() => "L";
        static string Follow() => "F";
        IBlackboard board = Alone(Shard.Whole).Board;
        Func<string>[] roles = [Lead, Follow];

        List<string> dealt = [];
        for (var turn = 0; turn < 3; turn++)
        {
            dealt.Add(string.Join(
                ' ',
                (await board.RoundRobinRole("party", roles))(),
                (await board.RoundRobinRole("raid", Follow, Lead))(),
                (await board.RoundRobinRole<Func<string>>("weighted", (Lead, 1), (Follow, 2)))(),
                await board.RoundRobinRole("tank", "healer"),
                await board.RoundRobinRole("a", "b", "c"),
                await board.RoundRobinRole("texts", ["x", "y"]),
                await board.RoundRobinRole("weighted texts", ("p", 2), ("q", 1))));
        }

        Assert.That(string.Join('|', dealt), Is.EqualTo("L F L tank a x p|F L F healer b y p|L F F tank c x q"));
    }

    [Test]
    public async Task A_taker_passes_over_many_tickets_of_its_own_and_gets_the_others_oldest_first()
    {
        const int Many = 30_000;
        var store = new LocalBlackboardStore(Time, Shard.Whole);
        for (var i = 0; i < 2 * Many; i++)
        {
            _ = store.Send(new OfferTicket($"{i}", "queue", i < Many ? "me" : $"other {i % 7}", "{}", null, int.MaxValue));
        }

        await store.Send(new AbandonWait($"{Many + 7}"));
        List<string> taken = [];
        for (var i = 1; i < Many; i++)
        {
            taken.Add((await store.Send(new TakeTickets($"take {i}", "queue", 1, "me"))).Tickets[0].Id);
        }

        Assert.That(taken, Is.EqualTo(Enumerable.Range(Many, Many).Where(id => id != Many + 7).Select(id => $"{id}")));
    }

    protected override Task<IBlackboardStore[]> OpenStores(int agents) =>
        Task.FromResult(Enumerable.Repeat<IBlackboardStore>(new LocalBlackboardStore(Time, Shard.Whole), agents).ToArray());

    private RunBlackboard NewRun(Shard shard, IServiceCollection services) =>
        new(new LocalBlackboardStore(Time, shard), shard, services.BuildServiceProvider());

    private FakeInstance Alone(Shard shard) => new(NewRun(shard, new ServiceCollection()), "Test#0", Time);

    private sealed record Account(string Name);

    private sealed record Letter(string Text) : SwarmTicketBase;
}
