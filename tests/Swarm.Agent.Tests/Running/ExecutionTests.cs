using System.Text.Json;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Agent.Tests.Support;
using Swarm.Core.Health;
using Swarm.Results;

namespace Swarm.Agent.Tests.Running;

internal sealed class ExecutionTests : AgentFixture
{
    [Test]
    public void A_run_writes_the_agreed_fields_and_prints_its_verdict_last()
    {
        Assert.That(Agent.Run("run Ping:3 Browse:1 -u 4 -i 20 --seed 7"), Is.Zero, () => Agent.Output);

        var result = JsonElement.Parse(File.ReadAllText(Path.Combine(Agent.Out, "result.json")));
        Assert.That((result.GetProperty("verdict").GetString(), result.GetProperty("seed").GetInt32()), Is.EqualTo(("passed", 7)));
        Assert.That(Agent.Result.Scenarios.Select(part => (part.Name, part.Iterations.Passed)), Is.EqualTo([("Ping", 15), ("Browse", 5)]));
        Assert.That(Agent.Output.TrimEnd(), Does.EndWith("\nPASSED"));
        Assert.That(Directory.GetFiles(Agent.Out, "*.tmp"), Is.Empty);
    }

    [Test]
    public void The_report_names_a_hold_among_the_faults()
    {
        Agent.Run("run Ping --hold 'a:request:Hello until b:drop'");

        Assert.That(File.ReadAllText(Path.Combine(Agent.Out, "report.html")), Does.Contain("\"faults\":[\"--hold a:request:Hello"));
    }

    [Test]
    public void A_shard_makes_only_its_part()
    {
        Assert.That(Agent.Run("run Ping -u 4 -i 10 --shard 4/4"), Is.Zero, () => Agent.Output);
        Assert.That(Agent.Result.Iterations.Passed, Is.EqualTo(2));
    }

    [Test]
    public void An_existing_result_is_never_overwritten()
    {
        Directory.CreateDirectory(Agent.Out);
        File.WriteAllText(Path.Combine(Agent.Out, "result.json"), "earlier");

        Assert.That(Agent.Run("run Ping"), Is.EqualTo(2));
        Assert.That(Agent.Output, Does.Contain("already holds a result"));
        Assert.That(Directory.GetFiles(Agent.Out).Select(File.ReadAllText), Is.EqualTo(["earlier"]));
    }

    [Test]
    public void A_folder_that_cannot_be_written_is_refused_before_the_load()
    {
        var calls = Script(() => { });
        Agent.Variables["SWARM_OUT"] = Agent.PathOf("swarm.json/out");

        Assert.That(Agent.Run("run Scripted"), Is.EqualTo(2));
        Assert.That(Agent.Output, Does.Contain("cannot be written"));
        Assert.That(calls, Is.Empty);
    }

    [TestCase("run Get", "Get needs a target. Give --target")]
    [TestCase("run Get --target api=http://127.0.0.1:1", "Get needs a target. Give --target")]
    [TestCase("run Dial --rate 10/s -d 1h --shard 1/2", "Dial needs a target. Give --target")]
    [TestCase("run Dial --set To=lobby --target ws://127.0.0.1:1", "Dial needs a target named \"lobby\"")]
    [TestCase("hunt Dial", "Dial needs a target. Give --target")]
    public void A_scenario_that_lacks_its_target_is_refused_and_leaves_no_result(string command, string problem)
    {
        Agent.App.AddScenario<Get>().AddScenario<Dial>();

        Assert.That(Agent.Run(command), Is.EqualTo(2), () => Agent.Output);
        Assert.That(Agent.Output, Does.Contain($"error: {problem}"));
        Assert.That(Agent.Out, Does.Not.Exist);
    }

    [TestCase("run Quote --target ws://127.0.0.1:1 --target lobby=ws://127.0.0.1:1", 1)]
    [TestCase("run Dial -i 2 --max-errors 5 --set Fails=1", 3)]
    public void A_failure_that_no_missing_target_caused_is_kept(string command, int exit)
    {
        Agent.App.AddScenario<Dial>().AddScenario<Quote>();

        Assert.That(Agent.Run(command), Is.EqualTo(exit), () => Agent.Output);
        Assert.That(Agent.Result.Failures.Select(failure => failure.Message), Has.Some.Contains("The server said"));
    }

    [Test]
    public void A_run_that_misses_its_target_only_later_keeps_its_figures_and_is_invalid()
    {
        Agent.App.AddScenario<Dial>();

        Assert.That(Agent.Run("run Dial -i 2 --set Passes=1"), Is.EqualTo(3), () => Agent.Output);
        Assert.That(Agent.Result.Iterations.Passed, Is.EqualTo(1));
        Assert.That(Agent.Result.Reasons, Has.Some.StartsWith("Dial needs a target."));
    }

    [Test]
    public void A_run_whose_result_cannot_be_written_is_invalid_and_still_prints_its_figures()
    {
        Script(() => Directory.CreateDirectory(Path.Combine(Agent.Out, "result.json")));

        Assert.That(Agent.Run("run Scripted"), Is.EqualTo(3));
        Assert.That(Agent.Output, Does.Contain("1 passed").And.Match("\nINVALID\\s+- .*result.json.? was not written"));
    }

    [Test]
    public async Task The_local_backend_gets_its_options_serves_the_run_and_ends_with_it()
    {
        var requests = 0;
        await using var server = new WebServer(_ =>
        {
            Interlocked.Increment(ref requests);
            return Task.CompletedTask;
        });
        IReadOnlyDictionary<string, string> given = null;
        Agent.App.AddScenario<Get>().UseLocalBackend((options, _) =>
        {
            given = options;
            return Task.FromResult(new LocalBackend(new Uri(server.Url), server));
        });

        Assert.That(Agent.Run("run Get -i 500 --set Server:Delay=5"), Is.Zero, () => Agent.Output);

        Assert.That((requests, given["delay"], server.IsListening), Is.EqualTo((500, "5", false)));
        Assert.That(RequestFile.Read(Agent.Out).Settings.Has(TransportSettings.Targets), Is.False, "its port means nothing to a later run");
    }

    [TestCase("run Ping", 2, "The local backend did not start: no such option")]
    [TestCase("run Ping --target ws://localhost:1", 0, "PASSED")]
    [TestCase("run Ping --target ws://localhost:1 --set Server:A=1", 2, "not started when a target is given")]
    public void The_local_backend_starts_only_without_a_target(string command, int exitCode, string message)
    {
        Agent.App.UseLocalBackend((_, _) => throw new ArgumentException("no such option"));
        Assert.That(Agent.Run(command), Is.EqualTo(exitCode));
        Assert.That(Agent.Output, Does.Contain(message));
    }

    [TestCase("memory://game", 0)]
    [TestCase("ws://127.0.0.1:1", 2)]
    [Platform("Linux")]
    public void The_descriptor_limit_applies_to_a_local_backend_only_if_it_is_reached_through_sockets(string target, int exitCode)
    {
        Assume.That(DescriptorLimit.Read(), Is.LessThan(9_000_000));
        Agent.App.UseLocalBackend((_, _) => Task.FromResult(new LocalBackend(new Uri(target), Stream.Null)));

        // The one iteration ends the run at the foot of the ramp.
        Assert.That(Agent.Run("run Ping --stage 40d:9000000 -i 1"), Is.EqualTo(exitCode), () => Agent.Output);
        Assert.That(Agent.Output, exitCode == 0 ? Does.Not.Contain("ulimit") : Does.Contain("ulimit -n"));
    }

    [Test]
    public void An_output_that_throws_costs_one_warning_and_not_the_verdict()
    {
        Agent.App.AddOutput(() => new FullDisk());

        Assert.That(Agent.Run("run Ping"), Is.Zero);
        Assert.That(Agent.Output.Split('\n'), Has.One.Contains("No space left"));
    }

    [Test]
    public void A_feature_can_add_to_the_result_and_to_the_closing_text()
    {
        Script(() => throw new InvalidOperationException("broken"));
        Agent.App.AddFeatures(new Commenter());

        Assert.That(Agent.Run("run Scripted"), Is.EqualTo(1));
        Assert.That(Agent.Result.Warnings, Has.Member("seen by local"));
        Assert.That(Agent.Output, Does.Match(@"1 x Scripted\.Run at ExecutionTests\.cs:\d+").And.Contain("    about Scripted"));
    }

    [Test]
    public void A_run_whose_output_cannot_be_made_gives_its_folder_back()
    {
        Agent.App.AddOutput(() => throw new IOException("The port is taken."));

        Assert.That(Agent.Run("run Ping"), Is.EqualTo(2));
        Assert.That(ResultFolder.ProblemWith(Agent.Out), Is.Null);
    }

    [Test]
    public void An_output_gets_the_plan_every_iteration_and_the_stored_result()
    {
        var output = new Tally();
        Agent.App.AddOutput(() => output);

        Assert.That(Agent.Run("run Ping -u 2 -i 30"), Is.Zero, () => Agent.Output);
        Assert.That((output.Folder, output.Passed, output.Verdict), Is.EqualTo((Agent.Out, 30, Verdict.Passed)));
    }

    [TestCase("run Group", 1)]
    [TestCase("run Group --target ws://localhost:1 -H Key:secret-value", 1)]
    [TestCase("capacity Group --from 1 --to 1 -d 20ms --warmup 0s --threshold 'Group errors < 1'", 2)]
    public void The_users_services_are_configured_at_most_twice_for_a_run(string command, int runs)
    {
        var (services, transports) = (0, 0);
        Agent.App.ConfigureServices(_ => services++).ConfigureTransport(_ => transports++)
            .UseLocalBackend((_, _) => Task.FromResult(new LocalBackend(new Uri("memory://game"), Stream.Null)));

        Agent.Run(command);

        Assert.That(Directory.GetFiles(Agent.Out, "result.json", SearchOption.AllDirectories), Has.Length.InRange(1, runs));
        Assert.That(new[] { services, transports }, Has.All.InRange(2, runs + 1));
    }

    [Test]
    public void A_setting_is_parsed_once_however_often_it_is_read()
    {
        var feature = new CountsParses();
        Agent.App.AddFeatures(feature);

        Assert.That(Agent.Run("run Ping --answer 42"), Is.Zero, () => Agent.Output);
        Assert.That(feature.Read, Is.EqualTo([42, 42]));
        Assert.That(feature.Parses, Is.EqualTo(1));
    }

    [Test]
    public void A_request_survives_the_trip_to_another_agent()
    {
        var request = Agent.Plan("Group:2 Ping:1 --stage 5s:9/s --set GroupSize=3 -H A:b --target auth=http://localhost");
        var json = JsonSerializer.Serialize(request, ResultJson.Compact);
        var copy = JsonSerializer.Deserialize<RunRequest>(json, ResultJson.Compact);

        Assert.That(copy.Settings.Values, Is.EqualTo(request.Settings.Values));
        Assert.That(JsonSerializer.Serialize(copy, ResultJson.Compact), Is.EqualTo(json));
    }

    private List<long> Script(Action run)
    {
        List<long> calls = [];
        Agent.App.AddScenario<Scripted>().ConfigureServices(services => services.AddSingleton<Action<ISwarmAgent>>(swarm =>
        {
            calls.Add(swarm.Iteration);
            run();
        }));
        return calls;
    }

    private sealed class Scripted(Action<ISwarmAgent> run) : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm)
        {
            run(swarm);
            return Task.CompletedTask;
        }
    }

    private sealed class FullDisk : RunOutput
    {
        public override void OnSecond(RunSecond second) => throw new IOException("No space left");

        public override void OnEnd(RunResult result) => throw new IOException("No space left");
    }

    private sealed class Tally : RunOutput
    {
        public string Folder { get; private set; }

        public long Passed { get; private set; }

        public Verdict? Verdict { get; private set; }

        public override void OnStart(RunStart run) => Folder = run.Folder;

        public override void OnSecond(RunSecond second) => Passed += second.Iterations.Passed;

        public override void OnEnd(RunResult result) => Verdict = result.Verdict;
    }

    private sealed class Dial : ScenarioBase
    {
        [ScenarioOption("A named target.")]
        public string To { get; set; }

        [ScenarioOption("How many iterations need no target.")]
        public int Passes { get; set; }

        [ScenarioOption("How many iterations fail for another reason.")]
        public int Fails { get; set; }

        public override Task Run(ISwarmAgent swarm) => Passes-- > 0 ? Task.CompletedTask
            : Fails-- > 0 ? throw new InvalidOperationException("The server said no.")
            : Spawn<Dialler>().Connect(To);
    }

    private sealed class Quote : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm) => throw new InvalidOperationException(
            "The server said: Give --target, or set TransportOptions.Target. No target is named \"lobby\". Add it with --target");
    }

    private sealed class Dialler(BotRuntime runtime, BotConnection connection) : BotClientBase(runtime)
    {
        public Task Connect(string name) => (name is null ? connection : connection.To(name)).Connect();
    }

    private sealed class Commenter : IOutputFeature, ISummaryFeature
    {
        public RunOutput CreateOutput(ActiveRun run)
        {
            run.Report(new Notice(NoticeKind.Warning, $"seen by {run.Agents[0]}"));
            return null;
        }

        public IEnumerable<string> Explain(ActiveRun run, FailureGroup failure) => [$"about {failure.Scenario}"];
    }

    private sealed class CountsParses : ISettingsFeature, IServicesFeature
    {
        private readonly Setting<long> _answer;

        public CountsParses() => _answer = new("answer", "N", "", text =>
        {
            Parses++;
            return Setting.ParseWhole(text, 0, 100);
        });

        public int Parses { get; private set; }

        public List<long> Read { get; } = [];

        public IReadOnlyList<Setting> Settings => [_answer];

        public void Check(RunRequest request, Problems problems) => Read.Add(request.Settings.Get(_answer));

        public void AddServices(IServiceCollection services, RunRequest request) => Read.Add(request.Settings.Get(_answer));
    }
}
