using System.Net;
using Swarm.Agent.Catalog;
using Swarm.Agent.Planning;
using Swarm.Agent.Tests.Support;

namespace Swarm.Agent.Tests.Catalog;

internal sealed class ScenarioOptionTests : AgentFixture
{
    [Test, SetCulture("de-DE")]
    public void Options_are_typed_and_read_the_same_in_every_locale()
    {
        Agent.App.AddScenario<Typed>();
        Agent.Config = """{ "options": { "Share": 0.25, "Maps": ["a,b", /* old */ "c",], "Ranked": true } }""";
        var request = Agent.Plan("Typed --set Pause=1m30s --set Day=monday --set Typed:Levels=1,2 --set Limit=7.0");

        using var services = AgentServices.ForChecks(Agent.App.Definition, request.Settings);
        var catalog = new ScenarioCatalog(Agent.App.Definition.ScenarioTypes);
        var typed = (Typed)new ScenarioSource(catalog, services.Provider).Resolve(request.Plan.Scenarios[0])
            .Create();

        Assert.That(
            (typed.Share, typed.Ranked, typed.Pause.TotalSeconds, typed.Day, typed.Limit),
            Is.EqualTo((0.25, true, 90, DayOfWeek.Monday, 7)));
        Assert.That(typed.Maps, Is.EqualTo(["a,b", "c"]));
        Assert.That(typed.Levels, Is.EqualTo([1, 2]));
    }

    [TestCase("Typed --set Share=0,5", "Share \"0,5\" is not a valid number")]
    [TestCase("Typed --set Share=NaN", "is not a valid number")]
    [TestCase("Typed --set Limit=99999999999", "within the range of Int32")]
    [TestCase("Typed --set Pause=30", "has no unit")]
    [TestCase("Typed --set Day=9", "is not one of Sunday, Monday")]
    [TestCase("Typed --set Levels=1,x", "\"x\" is not a valid whole number")]
    [TestCase("Group --set GroupSize=9", "GroupSize cannot be 9. The field GroupSize must be between 2 and 8.")]
    [TestCase("Group --set GroupSiz=3", "is no option of Group. Did you mean GroupSize?")]
    [TestCase("Ping --set GroupSize=3", "is no option of Ping")]
    [TestCase("NeedsRegion", "Region is required")]
    [TestCase("Unreadable", "Unreadable.Address has the type IPAddress")]
    [TestCase("NeedsService", "Unable to resolve service for type 'System.Net.CookieContainer'")]
    public void A_bad_option_or_class_is_refused_before_any_load(string arguments, string message)
    {
        Agent.App.AddScenario<Typed>().AddScenario<Unreadable>().AddScenario<NeedsService>();
        Assert.That(Agent.ProblemsWith(arguments), Has.One.Items.And.One.Contains(message));
    }

    [Test]
    public void List_shows_descriptions_types_ranges_and_defaults_but_no_secret()
    {
        Assert.That(Agent.Run("list"), Is.Zero);
        Assert.That(Agent.Output, Does.Contain("Forms a group.").And.Contain("GroupSize=4 (whole number, 2 to 8): Players in a group."));
        Assert.That(Agent.Output, Does.Contain("Password=***").And.Not.Contain("default-password"));
    }

    private sealed class Typed : Ping
    {
        [ScenarioOption("")]
        public double Share { get; set; }

        [ScenarioOption("")]
        public bool Ranked { get; set; }

        [ScenarioOption("")]
        public TimeSpan Pause { get; set; }

        [ScenarioOption("")]
        public DayOfWeek Day { get; set; }

        [ScenarioOption("")]
        public int? Limit { get; init; }

        [ScenarioOption("")]
        public string[] Maps { get; set; }

        [ScenarioOption("")]
        public IReadOnlyList<int> Levels { get; set; }
    }

    private sealed class Unreadable : Ping
    {
        [ScenarioOption("")]
        public IPAddress Address { get; set; }
    }

    private sealed class NeedsService(CookieContainer cookies) : Ping
    {
        public CookieContainer Cookies => cookies;
    }
}
