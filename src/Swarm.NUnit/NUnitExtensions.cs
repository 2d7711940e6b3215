using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.DependencyInjection.Extensions;
using Swarm.Agent.Planning;
using Swarm.Core.Scenarios;
using Swarm.Core.Timing;
using Swarm.NUnit;

namespace Swarm;

/// <summary>NUnit's asserts inside scenarios, and scenarios as NUnit tests.</summary>
public static class NUnitExtensions
{
    /// <summary>
    /// Makes <c>Assert.That</c> safe in scenarios at any load: each <c>SetUp</c>, iteration and <c>TearDown</c> gets a context of its
    /// own. As in a test, a failed assert fails its step even if it is caught, and <c>Assert.Pass</c> ends the step as passed.
    /// </summary>
    public static SwarmApp UseNUnit(this SwarmApp app)
    {
        ArgumentNullException.ThrowIfNull(app);
        return app.ConfigureServices(AddIsolation);
    }

    /// <summary>
    /// Runs a scenario as the current test, just as <c>run</c> would, <c>swarm.json</c> and <c>SWARM_</c> variables included. The test
    /// fails unless the verdict is <c>passed</c>. A failed run's folder is kept, under <c>swarm-results</c> in NUnit's work directory.
    /// </summary>
    /// <typeparam name="TScenario">It need not be one of the app's.</typeparam>
    /// <param name="app">Has the services and the local backend.</param>
    /// <param name="args">Flags of <c>run</c>, one word each, such as <c>"-u", "10", "-d", "5s"</c>.</param>
    public static Task Test<TScenario>(this SwarmApp app, params string[] args)
        where TScenario : ScenarioBase => AsTest<TScenario>(app, args, ScenarioTest.Run);

    /// <summary>
    /// Explores a scenario as the current test, just as <c>explore</c> would: 200 sequences from the seed 1, unless flags say otherwise.
    /// The test fails, with the shortest sequence, unless the verdict is <c>passed</c>.
    /// </summary>
    /// <typeparam name="TScenario">It calls <c>Explore</c>, and need not be one of the app's.</typeparam>
    /// <param name="app">Has the services and the local backend.</param>
    /// <param name="args">Flags of <c>explore</c>, one word each, such as <c>"--sequences", "1000"</c>.</param>
    public static Task Explore<TScenario>(this SwarmApp app, params string[] args)
        where TScenario : ScenarioBase => AsTest<TScenario>(app, args, ScenarioTest.Explore);

    private static Task AsTest<TScenario>(SwarmApp app, string[] args, Action<AppDefinition, string, string[]> test)
    {
        ArgumentNullException.ThrowIfNull(app);
        ArgumentNullException.ThrowIfNull(args);
        var (shared, name) = (app.Definition, typeof(TScenario).Name);
        var others = shared.ScenarioTypes.Where(type => !type.Name.Equals(name, StringComparison.OrdinalIgnoreCase));
        var own = shared with { ScenarioTypes = [.. others, typeof(TScenario)], Registrations = shared.Registrations.Add(AddIsolation) };
        return DedicatedThread.Run(() => test(own, name, args));
    }

    private static void AddIsolation(IServiceCollection services) => services.TryAddSingleton<IStepIsolation, NUnitIsolation>();
}
