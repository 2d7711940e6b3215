using System.Reflection;
using Swarm.Agent.Planning;

namespace Swarm.Cluster.Protocol;

/// <summary>Which code a process runs: Swarm's version, and the build of each assembly that its scenarios can reach.</summary>
internal sealed record CodeStamp(string Version, IReadOnlyDictionary<string, Guid> Builds)
{
    public static CodeStamp Of(AppDefinition app)
    {
        var swarm = typeof(CodeStamp).Assembly;
        var builds = new Dictionary<string, Guid>();
        var open = new Stack<Assembly>(app.ScenarioTypes.Select(type => type.Assembly).Append(swarm));
        while (open.TryPop(out var assembly))
        {
            if (builds.TryAdd(assembly.GetName().Name!, assembly.ManifestModule.ModuleVersionId))
            {
                foreach (var reference in assembly.GetReferencedAssemblies().Where(IsShipped))
                {
                    open.Push(Assembly.Load(reference));
                }
            }
        }

        return new CodeStamp(swarm.GetCustomAttribute<AssemblyInformationalVersionAttribute>()?.InformationalVersion ?? "", builds);
    }

    /// <summary>How this differs from the controller's code; null if it does not.</summary>
    public string? DifferenceFrom(CodeStamp controller)
    {
        var different = Builds.Keys.Union(controller.Builds.Keys)
            .Where(name => Builds.GetValueOrDefault(name) != controller.Builds.GetValueOrDefault(name))
            .Order(StringComparer.Ordinal).ToList();
        return Version != controller.Version ? $"it runs Swarm {Version}, not {controller.Version}"
            : different.Count > 0 ? $"it has another build of {string.Join(", ", different.Take(5))}"
            : null;
    }

    // The runtime's assemblies may differ by a patch from machine to machine.
    private static bool IsShipped(AssemblyName assembly) =>
        assembly.Name?.Split('.')[0] is not ("System" or "Microsoft" or "Orleans" or "netstandard" or "mscorlib")
        && File.Exists(Path.Combine(AppContext.BaseDirectory, $"{assembly.Name}.dll"));
}
