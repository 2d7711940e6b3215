using System.Text.RegularExpressions;

namespace Swarm.Templates.Scaffolding;

/// <summary>The folder that <c>dotnet new</c> has just made, which still lacks its bot, its scenario and its backend's services.</summary>
internal sealed partial class NewProject(string folder)
{
    private const string Server = "LocalBackend/ExampleServer.cs";
    private const string ExampleService = "ChatService";

    /// <summary>The project's name, as the template engine has made it fit for C#.</summary>
    public string Namespace { get; } = NamespaceLine().Match(File.ReadAllText(Path.Combine(folder, "Program.cs"))).Groups[1].Value;

    public string PathOf(string file) => Path.Combine(folder, file);

    public void Write(Api api)
    {
        foreach (var service in api.Services)
        {
            var writesRequests = service.Methods.Any(method => method is { StreamsRequests: true, Pushes: not null });
            Write($"Bots/{service.Module}.cs", writesRequests ? "using Grpc.Core;" : "", file => ModuleCode.Of(service, file));
            Write($"LocalBackend/{service.Stub}.cs", "using Grpc.Core;", file => StubCode.Of(service, file));
        }

        Write($"Bots/{api.Bot}.cs", "", _ => ScenarioCode.Bot(api));
        Write("Scenarios/CallEveryMethod.cs", "", _ => ScenarioCode.Scenario(api));
        Write("ScenarioTests.cs", "", _ => ScenarioCode.Tests);

        var server = File.ReadAllText(PathOf(Server)).Split($"namespace {Namespace};");
        Write(Server, server[0], _ => string.Join('\n', server[1].Split('\n').SelectMany(line => ForEachStub(line, api))));

        void Write(string name, string header, Func<SourceFile, string> body)
        {
            var file = new SourceFile(api, Namespace);
            Directory.CreateDirectory(Path.GetDirectoryName(PathOf(name))!);
            File.WriteAllText(PathOf(name), file.Text(header, body(file)));
        }
    }

    // A line that registers the chat example's service becomes one such line for each of the user's.
    private static IEnumerable<string> ForEachStub(string line, Api api) => line.Contains(ExampleService, StringComparison.Ordinal)
        ? api.Services.Select(service => line.Replace(ExampleService, service.Stub, StringComparison.Ordinal))
        : [line];

    [GeneratedRegex("namespace (.+);")]
    private static partial Regex NamespaceLine();
}
