using System.Text;
using Swarm.Agent.Planning;
using Swarm.Agent.Tests.Support;
using Swarm.Agent.Verbs;

namespace Swarm.Agent.Tests.Configuration;

internal sealed class ConfigurationTests : AgentFixture
{
    [Test]
    public void Flags_beat_variables_which_beat_the_environment_which_beats_the_rest_of_the_file()
    {
        int GroupSize(string flags) => Agent.Plan("Group " + flags).Plan.Scenarios[0].Options["GroupSize"][0] - '0';
        Agent.Config = """{ "options": { "GroupSize": 2 } }""";
        Assert.That(GroupSize(""), Is.EqualTo(2));

        Agent.Config = """
            {
              // Comments and trailing commas are fine.
              "options": { "GroupSize": 2 },
              "scenarios": { "Group": { "options": { "GroupSize": 3 } } },
              "environments": {
                "staging": { "options": { "GroupSize": 4 } },
                "live": { "options": { "GroupSize": 4 }, "scenarios": { "Group": { "options": { "GroupSize": 5 } } } },
              },
            }
            """;
        Assert.That((GroupSize(""), GroupSize("--env staging"), GroupSize("--env live")), Is.EqualTo((3, 4, 5)));

        Agent.Variables["SWARM_SET__GROUPSIZE"] = "6";
        Assert.That((GroupSize("--env live"), GroupSize("--env live --set groupsize=7")), Is.EqualTo((6, 7)));
    }

    [Test]
    public void Connection_settings_from_all_sources_are_merged_over_those_in_code()
    {
        Agent.App.ConfigureTransport(options =>
            (options.Target, options.SubProtocol, options.Tls.Insecure) = (new Uri("ws://localhost:1"), "game.v1", true));
        Agent.Config =
            """{ "target": "ws://localhost:2/ws?a=b", "targets": { "auth": "http://localhost:3" }, "headers": { "X-A": "file" } }""";
        Agent.Variables["SWARM_HEADER__X_B"] = "variable";
        Agent.Variables["SWARM_CALL_TIMEOUT"] = "2s";

        var request =
            Agent.Plan("Ping --target auth=http://localhost:4 -H 'X-C: a:b=c' --insecure false --max-frame-size 1MiB --max-connects 7");

        using var services = AgentServices.ForChecks(Agent.App.Definition, request.Settings);
        var options = services.Transport;
        Assert.That((options.Target.ToString(), options.Targets["auth"].Port), Is.EqualTo(("ws://localhost:2/ws?a=b", 4)));
        Assert.That(
            options.Headers, Is.EquivalentTo(new Dictionary<string, string> { ["X-A"] = "file", ["X-B"] = "variable", ["X-C"] = "a:b=c" }));
        Assert.That((options.SubProtocol, options.Tls.Insecure, options.CallTimeout.Seconds), Is.EqualTo(("game.v1", false, 2)));
        Assert.That((options.MaxFrameBytes, options.MaxConcurrentConnects), Is.EqualTo((1 << 20, 7)));
    }

    [TestCase("""{ "duraton": "5s" }""", "swarm.json: duraton is not a known key. Did you mean duration?")]
    [TestCase("""{ "duration": 30 }""", "swarm.json: duration \"30\" has no unit")]
    [TestCase("""{ "duration": ["5s"] }""", "duration must be one value")]
    [TestCase("""{ "seed": 1, "Seed": 2 }""", "written twice")]
    [TestCase("""{ "out": "here" }""", "Use --out or SWARM_OUT")]
    [TestCase("""{ "options": { "GroupSise": 3 } }""", "Did you mean GroupSize?")]
    [TestCase("""{ "scenarios": { "Pong": {} } }""", "Did you mean Ping?")]
    [TestCase("""{ "scenarios": { "Ping": { "seed": 1 } } }""", "scenarios.Ping.seed holds for the whole run")]
    [TestCase("""{ "scenarios": [] }""", "scenarios must be an object")]
    [TestCase("""{ "environments": { "unused": { "rate": "fast" } } }""", "environments.unused.rate \"fast\" is not a rate")]
    [TestCase("{\n\"seed\": 1\n\"grace\": \"1s\" }", "not valid JSON at line 3, column 1")]
    [TestCase("{ “seed”: 1 }", "straight double quotes")]
    [TestCase("""{ "grace": "\ud800" }""", "not valid JSON")]
    [TestCase("[]", "the whole file must be an object")]
    public void A_slip_in_the_file_is_named_with_its_place(string config, string message)
    {
        Agent.Config = config;
        Assert.That(Agent.ProblemsWith("Ping"), Has.One.Items.And.One.Contains(message));
    }

    [Test]
    public void An_unknown_environment_gets_the_nearest_name()
    {
        Agent.Config = """{ "environments": { "staging": {}, "live": {} } }""";
        Assert.That(Agent.ProblemsWith("Ping --env stagin").Single(), Does.EndWith("Did you mean staging?"));
    }

    [TestCase("utf-8")]
    [TestCase("utf-16")]
    [TestCase("utf-16BE")]
    public void A_file_with_a_byte_order_mark_and_Windows_line_ends_reads_the_same(string encoding)
    {
        File.WriteAllText(
            Agent.PathOf("swarm.json"), "{\r\n// é\r\n\"options\": { \"Region\": \"Québec\" }\r\n}", Encoding.GetEncoding(encoding));
        Assert.That(Agent.Plan("NeedsRegion").Plan.Scenarios[0].Options["Region"], Is.EqualTo("Québec"));
    }

    [Test]
    public void A_file_in_a_code_page_is_refused_rather_than_misread()
    {
        File.WriteAllText(Agent.PathOf("swarm.json"), """{ "options": { "Region": "Québec" } }""", Encoding.Latin1);
        Assert.That(Agent.ProblemsWith("Ping").Single(), Does.Contain("Save it as UTF-8"));
    }

    [TestCase("")]
    [TestCase(" \r\n")]
    public void An_empty_file_is_refused(string text)
    {
        File.WriteAllText(Agent.PathOf("swarm.json"), text);
        Assert.That(Agent.ProblemsWith("Ping").Single(), Does.Contain("is empty"));
    }

    [Test]
    public void A_path_in_the_file_is_relative_to_the_file()
    {
        Agent.Config = """{ "caCert": "ca.pem" }""";
        Assert.That(Agent.ProblemsWith("Ping").Single(), Does.Contain(Agent.PathOf("ca.pem")));
    }

    [Test]
    public void A_stray_variable_is_a_warning_and_an_empty_one_is_unset()
    {
        Agent.Variables["SWARM_DURATON"] = "5s";
        Agent.Variables["SWARM_RATE"] = "";
        Agent.Variables["SWARM_THRESHOLD"] = "Ping\u00a0p99 < 1s; Ping errors < 1%";

        Assert.That(Agent.Plan("Ping").Plan.Thresholds, Is.EqualTo(["Ping p99 < 1s", "Ping errors < 1%"]));
        Assert.That(Agent.Output, Does.StartWith("warning: SWARM_DURATON").And.Contain("Did you mean SWARM_DURATION?"));
    }

    [Test]
    public void The_published_schema_is_that_of_the_settings() => Assert.That(
        File.ReadAllText(Path.Combine(AppContext.BaseDirectory, "swarm.schema.json")).TrimEnd(),
        Is.EqualTo(ConfigSchema.Write(new SwarmApp().Definition)),
        "Write it anew: dotnet Swarm.Agent.Tests.dll schema > docs/swarm.schema.json");

    [Test]
    public void No_two_settings_share_a_flag_or_a_key()
    {
        var settings = Agent.App.Definition.Settings.ToList();
        Assert.That(settings.SelectMany(setting => setting.Aliases.Append(setting.Flag)), Is.Unique);
        Assert.That(settings.Select(setting => setting.Key), Is.Unique);
    }
}
