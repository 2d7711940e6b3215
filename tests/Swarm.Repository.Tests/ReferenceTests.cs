using System.Xml.Linq;

namespace Swarm.Repository.Tests;

internal sealed class ReferenceTests
{
    // What each project may reference directly. Any of them may use Microsoft.Extensions.
    private static readonly Dictionary<string, string[]> Allowed = new()
    {
        ["Swarm.Abstractions"] = [],
        ["Swarm.Bots"] =
            ["Swarm.Abstractions", "Swarm.Generators", "System.CommandLine", "System.Reactive", "Grpc.Core.Api", "Google.Protobuf"],
        ["Swarm.Transport"] = ["Swarm.Abstractions", "Grpc.Net.Client", "Google.Protobuf", "Grpc.Tools"],
        ["Swarm.Transport.AspNetCore"] = ["Swarm.Transport", "Grpc.AspNetCore.Server", "Microsoft.AspNetCore.App"],
        ["Swarm.Results"] = ["Swarm.Abstractions"],
        ["Swarm.Core"] = ["Swarm.Bots", "Swarm.Results"],
        ["Swarm.Reports"] = ["Swarm.Results", "Sep"],
        ["Swarm.Agent"] = ["Swarm.Core", "Swarm.Reports", "Swarm.Transport", "OpenTelemetry", "Spectre.Console", "System.CommandLine"],
        ["Swarm.NUnit"] = ["Swarm.Agent", "NUnit"],
        ["Swarm.Cluster"] = ["Swarm.Agent", "Microsoft.Orleans", "StackExchange.Redis"],
        ["Swarm.Templates"] = ["Google.Protobuf"],
        ["Swarm.Generators"] = ["Microsoft.CodeAnalysis"],
        ["Game.Bots"] = ["Swarm.Bots", "Swarm.Transport", "Swarm.Generators", "Grpc.Tools"],
        ["Game.DevServer"] = ["Swarm.Transport.AspNetCore", "Microsoft.AspNetCore.App", "Microsoft.Orleans", "Grpc", "OpenTelemetry"],
    };

    [TestCaseSource(nameof(Projects))]
    public void References_point_one_way(string name)
    {
        var references = XDocument.Parse(Repository.Read(Repository.Files($"{name}.csproj").Single())).Descendants()
            .Where(item => item.Name.LocalName is "ProjectReference" or "PackageReference" or "FrameworkReference")
            .Select(item => Path.GetFileName((string)item.Attribute("Include")).Replace(".csproj", "", StringComparison.Ordinal));

        Assert.That(references.Where(reference => !IsAllowed(name, reference)), Is.Empty);
    }

    [Test]
    public void Every_library_has_a_rule_and_every_project_is_in_the_solution()
    {
        Assert.That(ProjectFiles("src").Select(Path.GetFileNameWithoutExtension), Is.SubsetOf(Allowed.Keys));

        var solution = Repository.Read("Swarm.sln").Replace('\\', '/');
        Assert.That(ProjectFiles("").Where(project => !solution.Contains(project, StringComparison.Ordinal)), Is.Empty);
    }

    [Test]
    public void Nothing_in_src_knows_the_sample_game() => Assert.That(
        Repository.Files("*.cs", "src").Where(file => Repository.Read(file).Contains("using Game.", StringComparison.Ordinal)), Is.Empty);

    private static string[] Projects() => [.. Allowed.Keys];

    // The template's content is a user's project.
    private static IEnumerable<string> ProjectFiles(string folder) =>
        Repository.Files("*.csproj", folder).Where(project => !project.Contains("/content/", StringComparison.Ordinal));

    // A family of packages is allowed by its prefix; one of Swarm's own projects, only by its whole name.
    private static bool IsAllowed(string project, string reference) => Allowed[project].Append("Microsoft.Extensions").Any(allowed =>
        reference == allowed
        || (!allowed.StartsWith("Swarm.", StringComparison.Ordinal) && reference.StartsWith($"{allowed}.", StringComparison.Ordinal)));
}
