using System.Text.RegularExpressions;

namespace Swarm.Templates.Scaffolding;

/// <summary>One C# file of the new project. It names the API's classes as briefly as it can, and gathers the usings for that.</summary>
internal sealed class SourceFile(Api api, string projectNamespace)
{
    // Classes that the project's code needs, and whose names an API may well give to a message or an enum.
    private static readonly Dictionary<string, string> FrameworkClasses = new()
    {
        ["Task"] = "System.Threading.Tasks",
        ["Uri"] = "System",
        ["LogLevel"] = "Microsoft.Extensions.Logging",
    };

    private readonly SortedSet<string> _usings = new(StringComparer.Ordinal);

    /// <summary>Members or statements, each on lines of its own, and indented by one level.</summary>
    public static string Block(IEnumerable<string> items) =>
        string.Join('\n', string.Join("\n\n", items).Split('\n').Select(line => line == "" ? "" : $"    {line}"));

    public string NameOf(ApiType type)
    {
        var outermost = type.Name.Split('.')[0];
        if (api.IsAmbiguous(outermost) || FrameworkClasses.ContainsKey(outermost))
        {
            return type.Namespace == "" ? $"global::{type.Name}" : $"global::{type.Namespace}.{type.Name}";
        }

        if (type.Namespace != "" && type.Namespace != projectNamespace)
        {
            // Inside the namespace Studio.Game.Load, "Game.Api" would mean Studio.Game.Api.
            var isHidden = projectNamespace.Split('.').Skip(1).Append(api.Bot).Contains(type.Namespace.Split('.')[0]);
            _usings.Add($"using {(isHidden ? "global::" : "")}{type.Namespace};");
        }

        return type.Name;
    }

    /// <summary>
    /// Puts the API's usings below the namespace. There they beat those of the whole project, so that a message may be called
    /// <c>Timer</c> or <c>File</c>.
    /// </summary>
    public string Text(string header, string body)
    {
        var aliases = FrameworkClasses
            .Where(known => api.Declares(known.Key) && Regex.IsMatch(body, $@"(?<![\w.:]){known.Key}\b"))
            .Select(known => $"using {known.Key} = {known.Value}.{known.Key};");
        string[] parts = [header.Trim(), $"namespace {projectNamespace};", string.Join('\n', _usings.Concat(aliases)), body.Trim()];
        return string.Join("\n\n", parts.Where(part => part != "")) + "\n";
    }
}
