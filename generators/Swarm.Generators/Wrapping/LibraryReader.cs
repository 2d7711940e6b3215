using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Swarm.Generators.Proxies;
using static Swarm.Generators.Proxies.SymbolText;

namespace Swarm.Generators.Wrapping;

/// <summary>Turns the interface in a call of <c>Runtime.Wrap</c> into its model.</summary>
internal static class LibraryReader
{
    public static bool MayBeWrap(SyntaxNode node) => node is MemberAccessExpressionSyntax { Name.Identifier.Text: "Wrap" }
        or MemberBindingExpressionSyntax { Name.Identifier.Text: "Wrap" };

    /// <summary>Null unless the node names <c>Runtime.Wrap</c>, for an interface that can have a proxy.</summary>
    public static LibraryModel? Read(GeneratorSyntaxContext context, CancellationToken cancellation)
    {
        if (context.SemanticModel.GetSymbolInfo(context.Node, cancellation).Symbol is not IMethodSymbol wrap
            || !LibraryRules.IsWrap(wrap)
            || LibraryRules.FindProblems(wrap.TypeArguments[0], context.SemanticModel.Compilation).Any())
        {
            return null;
        }

        var library = (INamedTypeSymbol)wrap.TypeArguments[0].WithNullableAnnotation(NullableAnnotation.NotAnnotated);
        return new LibraryModel(Display(library), WithoutInterfacePrefix(library.Name), new(ModuleRules.MembersOf(library).Select(Read)));
    }

    private static LibraryMember Read(ISymbol member) => member switch
    {
        IMethodSymbol method => new LibraryMethod(
            Display(method.ContainingType),
            method.Name,
            new(method.Parameters.Select(Read)),
            RefPrefix(method.RefKind) + Display(method.ReturnType),
            LibraryRules.ShapeOf(method),
            method.ReturnType is INamedTypeSymbol { TypeArguments.Length: 1 } carrier ? Display(carrier.TypeArguments[0]) : null,
            InAngleBrackets(method.TypeArguments),
            Constraints(method)),
        IPropertySymbol property => new LibraryProperty(
            Display(property.ContainingType),
            property.Name,
            new(property.Parameters.Select(Read)),
            RefPrefix(property.RefKind) + Display(property.Type),
            property.RefKind != RefKind.None,
            property.GetMethod is not null,
            property.SetMethod is not null),
        _ => Read((IEventSymbol)member, ((INamedTypeSymbol)((IEventSymbol)member).Type).DelegateInvokeMethod!),
    };

    private static LibraryEvent Read(IEventSymbol raised, IMethodSymbol handler) => new(
        Display(raised.ContainingType),
        raised.Name,
        new(handler.Parameters.Select(static parameter =>
            parameter is { Name: "sender", Ordinal: 0, Type: { IsReferenceType: true, SpecialType: not SpecialType.System_String } }
                ? Read(parameter) with { Role = ParameterRole.Plumbing }
                : Read(parameter))),
        Display(raised.Type.WithNullableAnnotation(NullableAnnotation.NotAnnotated)),
        LibraryRules.ShapeOf(handler));

    private static LibraryParameter Read(IParameterSymbol parameter)
    {
        var (declared, passed) = parameter.RefKind switch
        {
            RefKind.None => ("", ""),
            RefKind.Ref => ("ref ", "ref "),
            RefKind.Out => ("out ", "out "),
            RefKind.In => ("in ", "in "),
            _ => ("ref readonly ", "in "),
        };
        var scoped = parameter.ScopedKind != ScopedKind.None && parameter.RefKind != RefKind.Out ? "scoped " : "";
        return new(parameter.Name, scoped + declared + DisplayArgument(parameter.Type), passed, RoleOf(parameter.Type));
    }

    private static ParameterRole RoleOf(ITypeSymbol type) => type switch
    {
        _ when type.Is("System.Threading", "CancellationToken") => ParameterRole.Token,
        INamedTypeSymbol { OriginalDefinition.SpecialType: SpecialType.System_Nullable_T } optional
            when RoleOf(optional.TypeArguments[0]) == ParameterRole.Token => ParameterRole.OptionalToken,
        _ when type.TypeKind == TypeKind.Delegate || type.Is("System.IO", "Stream") || type.Is("System", "IProgress") =>
            ParameterRole.Plumbing,
        _ => ParameterRole.Data,
    };

    private static string RefPrefix(RefKind kind) => kind switch { RefKind.None => "", RefKind.Ref => "ref ", _ => "ref readonly " };
}
