using System.Text.Json;
using System.Text.RegularExpressions;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Agent.Verbs;
using Swarm.Results;

namespace Swarm.Agent.Tests.Support;

/// <summary>An agent's command line inside the test's process, with a folder, a configuration file and variables of its own.</summary>
internal sealed partial class TestAgent : IDisposable
{
    private readonly StringWriter _output = new();
    private readonly string _root = Directory.CreateTempSubdirectory("swarm-agent-").FullName;

    public TestAgent()
    {
        Config = "{}";
        Variables = new() { ["SWARM_CONFIG"] = PathOf("swarm.json"), ["SWARM_OUT"] = Out };
    }

    public SwarmApp App { get; } = new SwarmApp().AddScenario<Ping>().AddScenario<Browse>().AddScenario<Group>().AddScenario<NeedsRegion>()
        .ConfigureServices(SteadyMachine.Add);

    public Dictionary<string, string> Variables { get; }

    public string Config
    {
        get => File.ReadAllText(PathOf("swarm.json"));
        set => File.WriteAllText(PathOf("swarm.json"), value);
    }

    public string Out => PathOf("out");

    public string Output => _output.ToString();

    public RunResult Result =>
        JsonSerializer.Deserialize<RunResult>(File.ReadAllText(Path.Combine(Out, "result.json")), ResultJson.Compact);

    private CommandRunner Runner => new(App.Definition, new Terminal(_output, _output), Variables);

    public string PathOf(string name) => Path.Combine(_root, name);

    /// <summary>Single quotes keep words together, as in a shell.</summary>
    public int Run(string command, CancellationToken interrupted = default) => Runner.Run(Split(command), interrupted);

    public Invocation Read(string arguments) => Runner.Read(new RunVerb(), Split(arguments), CancellationToken.None);

    public RunRequest Plan(string arguments) => Planner.Plan(Read(arguments)).Request;

    public IReadOnlyList<string> ProblemsWith(string arguments) => Assert.Throws<UsageException>(() => Plan(arguments)).Problems;

    public void Dispose()
    {
        _output.Dispose();
        Directory.Delete(_root, recursive: true);
    }

    private static string[] Split(string command) => [.. Word().Matches(command).Select(word => word.Value.Trim('\''))];

    [GeneratedRegex(@"'[^']*'|\S+")]
    private static partial Regex Word();
}
