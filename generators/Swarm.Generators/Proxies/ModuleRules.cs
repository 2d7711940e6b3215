using Microsoft.CodeAnalysis;

namespace Swarm.Generators.Proxies;

/// <summary>What a proxy can carry. The generator skips an interface that breaks a rule, and an analyzer says which.</summary>
internal static class ModuleRules
{
    /// <summary>The methods, properties and events that a class may implement, inherited ones included.</summary>
    public static IEnumerable<ISymbol> MembersOf(INamedTypeSymbol module) => module.AllInterfaces.Insert(0, module)
        .SelectMany(static type => type.GetMembers())
        .Where(static member => member is IMethodSymbol { MethodKind: MethodKind.Ordinary }
            or IPropertySymbol { ExplicitInterfaceImplementations.IsEmpty: true }
            or IEventSymbol { ExplicitInterfaceImplementations.IsEmpty: true })
        .Where(static member => member.IsAbstract || (member.IsVirtual && !member.IsStatic && IsVisible(member)));

    /// <summary>Whether other files of the assembly, such as the proxy's, can name the interface.</summary>
    public static bool CanBeNamed(INamedTypeSymbol? type) =>
        type is null || (IsVisible(type) && !type.IsFileLocal && CanBeNamed(type.ContainingType));

    /// <summary>Why a proxy cannot schedule <paramref name="member"/> and how to mend that, or null if it can.</summary>
    public static string? FindProblem(ISymbol member) => member switch
    {
        { IsStatic: true } => "it is static, so there is no bot to run it on. Make it an instance member",
        _ when !IsVisible(member) => "it is protected, so a proxy cannot call it. Make it public",
        IEventSymbol => "handlers could be added from any thread. Expose a StreamSubscription<T> or an IObservable<T> instead",
        IPropertySymbol { SetMethod: not null } or IPropertySymbol { RefKind: RefKind.Ref } =>
            "callers could change it from any thread. Keep only the getter, and change it in a method that returns Task",
        IMethodSymbol { ContainingType.SpecialType: SpecialType.System_IDisposable } =>
            "it cannot be awaited. Derive from IAsyncDisposable, or implement IDisposable on the module's class alone",
        IMethodSymbol method =>
            FindResultProblem(method) ?? method.Parameters.Select(FindParameterProblem).OfType<string>().FirstOrDefault(),
        _ => null,
    };

    private static string? FindParameterProblem(IParameterSymbol parameter) => parameter switch
    {
        { RefKind: RefKind.Ref or RefKind.Out } =>
            $"it may run later, when the variable behind '{parameter.Name}' is gone. Return the value in the task's result",
        _ when LivesOnStack(parameter.Type) =>
            $"it may run later, and '{parameter.Name}' cannot leave the caller's stack. Take an array or a Memory<T>",
        _ => null,
    };

    // A type that does not resolve is the compiler's to report.
    private static string? FindResultProblem(IMethodSymbol method) =>
        method.ReturnType.TypeKind == TypeKind.Error
        || (method.RefKind == RefKind.None && (method.ReturnType.IsTask() || method.ReturnType.IsValueTask()))
            ? null
            : $"it returns {method.ReturnType.ToDisplayString(SymbolDisplayFormat.MinimallyQualifiedFormat)}, so its caller cannot wait "
                + "for its turn. Return Task, Task<T>, ValueTask or ValueTask<T>, or make it a property if it only reads state";

    public static bool LivesOnStack(ITypeSymbol type) => type is { IsRefLikeType: true }
        or { TypeKind: TypeKind.Pointer or TypeKind.FunctionPointer }
        or ITypeParameterSymbol { AllowsRefLikeType: true };

    private static bool IsVisible(ISymbol symbol) =>
        symbol.DeclaredAccessibility is Accessibility.Public or Accessibility.Internal or Accessibility.ProtectedOrInternal;
}
