using System.Collections.Concurrent;
using System.Text.RegularExpressions;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Tests.Support;

namespace Swarm.Agent.Tests.Verbs.Repro;

/// <summary>An agent with the fixture's nested scenarios, for tests that give it one command after another.</summary>
internal abstract class ReproFixture : AgentFixture
{
    private int _folders;

    protected ReproFixture()
    {
        Agent.App.ConfigureServices(services => services.AddSingleton(Seen));
        Agent.App.AddScenarios(GetType().GetNestedTypes().Where(type => type.IsSubclassOf(typeof(ScenarioBase))));
    }

    /// <summary>What the scenarios have written down. They take it in their constructors.</summary>
    protected ConcurrentQueue<string> Seen { get; } = new();

    /// <summary>Runs a command into a new folder.</summary>
    protected Ended Command(string line)
    {
        var (folder, printed) = (Agent.PathOf($"{++_folders}"), Agent.Output.Length);
        return new Ended(Agent.Run($"{line} --out '{folder}'"), Agent.Output[printed..], folder);
    }

    /// <summary>Runs the first repro command that <paramref name="earlier"/> printed.</summary>
    protected Ended Repro(Ended earlier, string flags = "")
    {
        var printed = Regex.Match(earlier.Output, """Repro: dotnet .+? repro ['"]?(.+?)['"]? (\w+)\r?\n""");
        Assert.That(printed.Success, earlier.Output);
        return Command($"repro '{printed.Groups[1]}' {printed.Groups[2]} {flags}");
    }

    protected sealed record Ended(int Exit, string Output, string Folder);
}
