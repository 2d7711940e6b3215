using System.Collections.Concurrent;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Tests.Support;
using Swarm.Results;

namespace Swarm.Agent.Tests.Steering;

public sealed class SteeringTests
{
    private readonly ConcurrentDictionary<string, int> _alive = [];

    private SwarmApp App => Command.AppOf<Guest>().AddScenario<Host>().AddScenario<Idler>()
        .ConfigureServices(services => services.AddSingleton(_alive));

    [SetUp]
    public void Forget() => _alive.Clear();

    [Test]
    public async Task A_run_steered_from_10_to_100_a_second_makes_the_requests_that_the_two_rates_add_up_to()
    {
        var requests = 0;
        await using var server = new WebServer(_ =>
        {
            Interlocked.Increment(ref requests);
            return Task.CompletedTask;
        });
        await using var run = new SteeredRun(Command.AppOf<Get>(), $"Get --rate 10/s -d 5m --target {server.Url}");

        await Until(() => requests >= 3);
        Assert.That(await run.Steer(0, "--rate", "100/s"), Does.Contain("Get to 100/s"));
        await Until(() => requests >= 50);
        await run.Steer(0, "--rate", "0/s");

        // The checkpoint shows when the run's clock has passed the last change.
        await Until(() => Command.CheckpointIn(run.Folder) is { } soFar
            && soFar["plan"]["changes"].AsArray() is [_, var last] && (double)soFar["elapsedSeconds"] > (double)last["atSeconds"] + 0.2);
        var result = await run.Stop();

        var (raised, paused) = ((decimal)result.Plan.Changes[0].AtSeconds, (decimal)result.Plan.Changes[1].AtSeconds);
        Assert.That(requests, Is.EqualTo(Math.Ceiling((10 * raised) + (100 * (paused - raised)))).And.EqualTo(result.Iterations.Passed));
        Assert.That(result.Plan.Changes.Select(change => change.Level), Is.EqualTo(new double?[] { 100, 0, null }));
        Assert.That(result.Verdict, Is.EqualTo(Verdict.Passed), run.Command.Output);
    }

    [Test]
    public async Task Instances_go_up_and_down_with_their_supporters_and_the_run_passes_on_what_was_asked()
    {
        await using var run = new SteeredRun(App, "Guest -u 2 -d 5m");
        await Until(() => Alive(nameof(Guest)) == 2);

        await run.Steer(0, "--instances", "9", "--note", "second <b>wave</b>");
        await Until(() => (Alive(nameof(Guest)), Alive(nameof(Host))) == (9, 5));
        await run.Steer(0, "-u", "3");
        await Until(() => Alive(nameof(Guest)) == 3);
        if (!OperatingSystem.IsWindows())
        {
            Assert.That(
                File.GetUnixFileMode(Path.Combine(run.Folder, "steering.pipe")),
                Is.EqualTo(UnixFileMode.UserRead | UnixFileMode.UserWrite));
        }

        var result = await run.Stop();

        Assert.That(result.Verdict, Is.EqualTo(Verdict.Passed), run.Command.Output);
        Assert.That(
            result.Plan.Changes.Select(change => change.Text),
            Is.EquivalentTo(["second <b>wave</b>", "Guest to 9 instances", "Guest to 3 instances", "stopped"]));
        Assert.That(Directory.GetFiles(run.Folder, "steering*"), Is.Empty);
        Assert.That(await run.Steer(2, "--hold"), Does.Contain("has ended"));
    }

    [Test]
    public async Task Holding_a_ramp_keeps_the_level_of_that_moment()
    {
        await using var run = new SteeredRun(App, "Idler --stage 100s:200/s");

        await run.Steer(0, "--hold");
        var held = (await run.Stop()).Plan.Changes.Single(change => change.Kind == PlanChangeKind.Rate);

        Assert.That(held.Level, Is.EqualTo(2 * held.AtSeconds).Within(1e-4));
    }

    [TestCase("Idler -u 1 -d 5m", "--rate 5/s", "Steer it with --instances")]
    [TestCase("Idler --rate 5/s -d 5m", "--instances 5", "Steer it with --rate")]
    [TestCase("Idler -u 1 -d 5m", "--instances 5 --stop", "only one of")]
    [TestCase("Idler -u 1 -d 5m", "--scenario Idler", "Say what to change")]
    [TestCase("Idler -u 1 -d 5m", "--scenario Other --hold", "It has Idler")]
    [TestCase("Idler -u 1 -i 1000000", "--instances 0 --note lost", "would never start")]
    [TestCase("Idler -u 2 -d 5m --shard 1/2", "--instances 4", "one shard")]
    [TestCase("Idler:1 Guest:1 -u 2 -d 5m", "--instances 4 --scenario Guest", "share one load")]
    public async Task What_cannot_be_done_is_refused_with_its_cure_and_changes_nothing(string plan, string flags, string cure)
    {
        await using var run = new SteeredRun(App, plan);

        Assert.That(await run.Steer(2, flags.Split(' ')), Does.Contain(cure));
        Assert.That((await run.Stop()).Plan.Changes.Select(change => change.Kind), Is.EqualTo([PlanChangeKind.Stop]));
    }

    [Test]
    public async Task A_folder_that_no_run_writes_to_is_refused()
    {
        using var folder = new Scratch();
        var steer = new Command(App, "steer", folder["mistyped"], "--stop");

        await steer.ExitsWith(2);
        Assert.That(steer.Output, Does.Contain("No run is writing to"));
    }

    private static Task<string> Until(Func<bool> holds) => Poll.Until(() => holds() ? "" : null);

    private int Alive(string scenario) => _alive.GetValueOrDefault(scenario);

    internal class Idler(ConcurrentDictionary<string, int> alive) : ScenarioBase
    {
        public override Task SetUp(ISwarmAgent swarm) => Count(1);

        public override Task Run(ISwarmAgent swarm) => swarm.Think(TimeSpan.FromMilliseconds(10));

        public override Task TearDown(ISwarmAgent swarm) => Count(-1);

        private Task<int> Count(int change) => Task.FromResult(alive.AddOrUpdate(GetType().Name, change, (_, count) => count + change));
    }

    internal sealed class Host(ConcurrentDictionary<string, int> alive) : Idler(alive);

    [SupportedBy(typeof(Host), OneForEvery = 2)]
    internal sealed class Guest(ConcurrentDictionary<string, int> alive) : Idler(alive);
}
