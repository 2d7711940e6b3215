using Microsoft.CodeAnalysis;
using Swarm.Generators.Proxies;

namespace Swarm.Generators.Wrapping;

/// <summary>What <c>Runtime.Wrap</c> can carry. The generator skips an interface that breaks a rule, and an analyzer says which.</summary>
internal static class LibraryRules
{
    private const string ByHand = "Leave this interface unwrapped: make its calls with Runtime.Call, and hand its events to "
        + "StreamSubscription.Publish";

    public static bool IsWrap(IMethodSymbol method) =>
        method is { Name: "Wrap", TypeArguments.Length: 1 } && method.ContainingType.Is("Swarm", "BotRuntime");

    /// <summary>Each reason why <paramref name="type"/> cannot have a proxy, with its cure.</summary>
    public static IEnumerable<string> FindProblems(ITypeSymbol type, Compilation compilation)
    {
        if (FindTypeProblem(type, compilation) is { } problem)
        {
            return [problem];
        }

        return ModuleRules.MembersOf((INamedTypeSymbol)type)
            .Select(member => FindProblem(member, compilation) is { } cause ? $"'{member.Name}' {cause}. {ByHand}" : null)
            .OfType<string>();
    }

    /// <summary>Disposing may be asynchronous, but is no request to a backend.</summary>
    public static ReturnShape ShapeOf(IMethodSymbol method) => method switch
    {
        { RefKind: not RefKind.None } => ReturnShape.Reference,
        _ when method.ContainingType.Is("System", "IAsyncDisposable") => ReturnShape.Plain,
        _ when method.ReturnType.IsTask() => ReturnShape.Task,
        _ when method.ReturnType.IsValueTask() => ReturnShape.ValueTask,
        _ when method.ReturnType.Is("System.Collections.Generic", "IAsyncEnumerable") => ReturnShape.Stream,
        _ => ReturnShape.Plain,
    };

    private static string? FindTypeProblem(ITypeSymbol type, Compilation compilation) => type switch
    {
        _ when IsOpen(type) => "the proxy is written at compile time, when a type parameter is not known. Call Wrap where the type is",
        { TypeKind: not TypeKind.Interface } => "it is no interface. Name one that it implements, as in Wrap<ISocket>(socket); if it has "
            + "none, make its calls with Runtime.Call, and hand its events to StreamSubscription.Publish",
        _ when type.IsModule() => "it is a module, which has a proxy already. Use AddModule",
        _ when type is INamedTypeSymbol { IsFileLocal: true } || !compilation.IsSymbolAccessibleWithin(type, compilation.Assembly) =>
            "other files cannot see it. Make it, and the types around it, internal or public",
        _ => null,
    };

    private static bool IsOpen(ITypeSymbol? type) => type is ITypeParameterSymbol
        || (type is IArrayTypeSymbol array && IsOpen(array.ElementType))
        || (type is INamedTypeSymbol named && (named.TypeArguments.Any(IsOpen) || IsOpen(named.ContainingType)));

    private static string? FindProblem(ISymbol member, Compilation compilation) => member switch
    {
        { IsStatic: true } => "is static, so it belongs to no bot",
        _ when !compilation.IsSymbolAccessibleWithin(member, compilation.Assembly) => "is hidden from this assembly",
        IPropertySymbol { SetMethod.IsInitOnly: true } => "can be set only while the library's object is made",
        IEventSymbol { Type: INamedTypeSymbol { DelegateInvokeMethod: { } handler } } => FindHandlerProblem(handler),
        IMethodSymbol method when ShapeOf(method) is ReturnShape.Task or ReturnShape.ValueTask => FindBorrowed(method) is { } borrowed
            ? $"may have to wait for the bot's network, and '{borrowed}' cannot be kept that long"
            : null,
        IMethodSymbol { ReturnType: var result } when !result.IsValueTask() && !result.GetMembers("GetAwaiter").IsEmpty =>
            $"returns {result.Name}, which is awaited but is no Task or ValueTask",
        IMethodSymbol method when method.Parameters.Select(static parameter => parameter.Type).Append(method.ReturnType).Any(IsPointer) =>
            "has a pointer",
        _ => null,
    };

    private static string? FindHandlerProblem(IMethodSymbol handler) =>
        FindBorrowed(handler) is { } borrowed ? $"would be raised later, on the bot's scheduler, and '{borrowed}' cannot be kept that long"
        : handler.ReturnsVoid
            || (ShapeOf(handler) is ReturnShape.Task or ReturnShape.ValueTask && handler.ReturnType is INamedTypeSymbol { Arity: 0 }) ? null
        : "wants an answer from its handlers, which would run later, on the bot's scheduler";

    private static string? FindBorrowed(IMethodSymbol method) => method.Parameters.FirstOrDefault(
        static parameter => parameter.RefKind is RefKind.Ref or RefKind.Out || ModuleRules.LivesOnStack(parameter.Type))?.Name;

    private static bool IsPointer(ITypeSymbol type) => type.TypeKind is TypeKind.Pointer or TypeKind.FunctionPointer;
}
