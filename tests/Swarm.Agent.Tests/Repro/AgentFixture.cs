using System.Collections.Concurrent;
using System.Text.RegularExpressions;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Display;

namespace Swarm.Agent.Tests.Repro;

/// <summary>An agent with the fixture's nested scenarios, driven through its command line, with a folder for its results.</summary>
public abstract class AgentFixture
{
    private DirectoryInfo _root;
    private int _folders;

    /// <summary>What the scenarios have written down. They take it in their constructors.</summary>
    protected ConcurrentQueue<string> Seen { get; } = new();

    [SetUp]
    public void CreateRoot()
    {
        _root = Directory.CreateTempSubdirectory("swarm");
        Seen.Clear();
    }

    [TearDown]
    public void DeleteRoot() => _root.Delete(recursive: true);

    protected string NewPath() => Path.Combine(_root.FullName, $"{++_folders}");

    /// <summary>Runs a command whose arguments have no spaces, into a new folder.</summary>
    protected Ended Command(string line, params string[] more)
    {
        var app = new SwarmApp().ConfigureServices(services => services.AddSingleton(Seen));
        app.ScenarioTypes.AddRange(GetType().GetNestedTypes().Where(type => type.IsSubclassOf(typeof(ScenarioBase))));
        using var output = new StringWriter();
        var folder = NewPath();
        var exit = new CommandRunner(app, new Terminal(output, output), new Dictionary<string, string>())
            .Run([.. line.Split(' '), .. more, "--out", folder], CancellationToken.None);
        return new Ended(exit, output.ToString(), folder);
    }

    /// <summary>Runs the first repro command that <paramref name="earlier"/> printed.</summary>
    protected Ended Repro(Ended earlier, params string[] more)
    {
        var printed = Regex.Match(earlier.Output, """Repro: dotnet .+? repro ['"]?(.+?)['"]? (\w+)\r?\n""");
        Assert.That(printed.Success, earlier.Output);
        return Command("repro", [printed.Groups[1].Value, printed.Groups[2].Value, .. more]);
    }

    protected sealed record Ended(int Exit, string Output, string Folder);
}
