using Microsoft.CodeAnalysis;

namespace Swarm.Generators;

/// <summary>Recognises types by name, since this assembly references neither Swarm nor NUnit.</summary>
internal static class SymbolExtensions
{
    /// <summary>Whether this is the top-level type <paramref name="name"/> of <paramref name="namespaceName"/>, of any arity.</summary>
    public static bool Is(this ITypeSymbol? type, string namespaceName, string name) =>
        type is { ContainingType: null } && type.Name == name && type.ContainingNamespace?.ToDisplayString() == namespaceName;

    /// <summary>Whether this type derives from <c>IBotModule</c>: a module's interface, or its class.</summary>
    public static bool IsModule(this ITypeSymbol type) => type.AllInterfaces.Any(static parent => parent.Is("Swarm", "IBotModule"));

    public static bool IsTask(this ITypeSymbol? type) => type.Is("System.Threading.Tasks", "Task");

    public static bool IsValueTask(this ITypeSymbol? type) => type.Is("System.Threading.Tasks", "ValueTask");
}
