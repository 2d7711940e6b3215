using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Operations;

namespace Swarm.Generators.Analyzers;

/// <summary>Tells which code Swarm's guarantees cover, and where it hands work to another thread.</summary>
internal static class BotCode
{
    private static readonly string[] BaseClasses = ["ScenarioBase", "BotClientBase", "BotClientModuleBase"];

    public static bool Contains(IOperation operation, ISymbol member) =>
        (member.ContainingType is { } type && IsBotType(type))
        || IsScript(member)
        || operation.Ancestors().Any(static outer => IsScript(outer.DeclaredFunction()));

    public static bool IsBotType(ITypeSymbol type) => type.IsModule() || BaseClasses.Any(type.DerivesFrom);

    /// <summary>The name of what starts work on another thread, if <paramref name="operation"/> does.</summary>
    public static string? OffloadName(IOperation operation) => operation switch
    {
        IInvocationOperation { TargetMethod: var method }
            when (method.Name == "Run" && method.ContainingType.IsTask())
                || method.ContainingType.Is("System.Threading.Tasks", "Parallel")
                || method.ContainingType.Is("System.Threading", "ThreadPool") => $"{method.ContainingType.Name}.{method.Name}",
        IObjectCreationOperation { Type: { Name: "Thread" or "Timer" } type } when type.Is("System.Threading", type.Name) =>
            $"a {type.Name}",
        _ => null,
    };

    /// <summary>What runs <paramref name="operation"/> on another thread, or null if it is on the scheduler.</summary>
    public static IOperation? FindOffload(IOperation operation) => Receivers(operation)
        .TakeWhile(static call => !ComesBack(call))
        .FirstOrDefault(static call => call is not null && OffloadName(call) is not null);

    /// <summary>For each operation around <paramref name="operation"/>, the call that it is a delegate argument of, or null.</summary>
    public static IEnumerable<IOperation?> Receivers(IOperation operation) => operation.Ancestors()
        .Select(static outer => outer is IDelegateCreationOperation { Parent: IArgumentOperation argument } ? argument.Parent : null);

    public static IEnumerable<IOperation> Ancestors(this IOperation operation)
    {
        for (var outer = operation.Parent; outer is not null; outer = outer.Parent)
        {
            yield return outer;
        }
    }

    public static IOperation Root(this IOperation operation) => operation.Ancestors().LastOrDefault() ?? operation;

    /// <summary>Whether a <c>catch</c> around <paramref name="operation"/>, in the same function, ends without throwing.</summary>
    public static bool IsCaught(this IOperation operation) => operation.Ancestors()
        .TakeWhile(static outer => outer.DeclaredFunction() is null)
        .Any(static outer => outer.Parent is ITryOperation attempt && attempt.Body == outer
            && attempt.Catches.Any(static clause => clause.Handler.Operations.LastOrDefault() is not IThrowOperation));

    /// <summary>The lambda or local function that <paramref name="operation"/> declares, if it is one.</summary>
    public static IMethodSymbol? DeclaredFunction(this IOperation operation) =>
        (operation as IAnonymousFunctionOperation)?.Symbol ?? (operation as ILocalFunctionOperation)?.Symbol;

    /// <summary>The variable, field or property that <paramref name="operation"/> names, if it is just a name.</summary>
    public static ISymbol? NamedSymbol(this IOperation? operation) => operation switch
    {
        ILocalReferenceOperation local => local.Local,
        IParameterReferenceOperation parameter => parameter.Parameter,
        IMemberReferenceOperation member => member.Member,
        _ => null,
    };

    public static bool Names(this IOperation? operation, ISymbol symbol) =>
        SymbolEqualityComparer.Default.Equals(operation.NamedSymbol(), symbol);

    public static bool DerivesFrom(this ITypeSymbol? type, string swarmClass) =>
        type is not null && (type.Is("Swarm", swarmClass) || type.BaseType.DerivesFrom(swarmClass));

    private static bool IsScript(ISymbol? function) =>
        function is IMethodSymbol method && method.Parameters.Any(static parameter => parameter.Type.Is("Swarm", "BotScript"));

    public static bool ComesBack(IOperation? call) =>
        call is IInvocationOperation invocation
        && invocation.TargetMethod.ContainingType is var type
        && (type.Is("Swarm", "BotRuntime") || type.Is("Swarm", "BotClientBase") || type.Is("Swarm", "StreamSubscription"));
}
