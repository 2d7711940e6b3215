using Microsoft.CodeAnalysis;

namespace Swarm.Generators.Analyzers;

/// <summary>Every diagnostic that Swarm reports. Each has an entry in docs/analyzers.md.</summary>
internal static class Rules
{
    private const string Category = "Swarm";

    public static readonly DiagnosticDescriptor MemberCannotBeScheduled = new(
        "SWARM001",
        "A module member cannot be scheduled",
        "'{0}' cannot be run on the bot's scheduler: {1}",
        Category,
        DiagnosticSeverity.Error,
        isEnabledByDefault: true);

    public static readonly DiagnosticDescriptor ModuleHasNoProxy = new(
        "SWARM002",
        "A module interface cannot have a proxy",
        "No proxy can be generated for '{0}': {1}",
        Category,
        DiagnosticSeverity.Error,
        isEnabledByDefault: true);
}
