using System.Text;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Display;
using Swarm.Core.Timing;

namespace Swarm.Tests.Shared;

/// <summary>One command of an agent in this process.</summary>
internal sealed class Command
{
    private readonly Transcript _transcript = new();

    public Command(SwarmApp app, params string[] args) => Exit = DedicatedThread.Run(() =>
        new CommandRunner(app.Definition, new Terminal(_transcript, _transcript), new Dictionary<string, string>())
            .Run(args, CancellationToken.None));

    public Task<int> Exit { get; }

    public string Output => _transcript.ToString();

    public static SwarmApp AppOf<TScenario>()
        where TScenario : ScenarioBase => new SwarmApp().AddScenario<TScenario>().ConfigureServices(SteadyMachine.Add);

    public static JsonNode ResultIn(string folder) => JsonNode.Parse(File.ReadAllText(Path.Combine(folder, "result.json")));

    /// <summary>Null if there is none yet. It is opened so that Windows lets the run replace it meanwhile.</summary>
    public static JsonNode CheckpointIn(string folder)
    {
        try
        {
            using var file = File.Open(
                Path.Combine(folder, "checkpoint.json"), FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete);
            return JsonNode.Parse(file);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            return null;
        }
    }

    public async Task ExitsWith(int code) => Assert.That(await Exit, Is.EqualTo(code), () => Output);

    /// <summary>The address that it prints after <paramref name="label"/>.</summary>
    public async Task<Uri> AddressAfter(string label) =>
        new(await Poll.Until(() => Regex.Match(Output, $@"{label}: (\S+)\s") is { Success: true } found ? found.Groups[1].Value : null));

    private sealed class Transcript : TextWriter
    {
        private volatile string _text = "";

        public override Encoding Encoding => Encoding.UTF8;

        public override void Write(string value) => _text += value;

        public override string ToString() => _text;
    }
}
