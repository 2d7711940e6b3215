using System.Collections.Immutable;
using Microsoft.CodeAnalysis;

namespace Swarm.Generators.Proxies;

/// <summary>Spells symbols as a proxy's source needs them.</summary>
internal static class SymbolText
{
    private static readonly SymbolDisplayFormat TypeFormat =
        SymbolDisplayFormat.FullyQualifiedFormat.AddMiscellaneousOptions(
            SymbolDisplayMiscellaneousOptions.IncludeNullableReferenceTypeModifier);

    public static string Display(ITypeSymbol type) => type.ToDisplayString(TypeFormat);

    /// <summary>A dynamic argument would make the forwarding call bind at run time, by reflection.</summary>
    public static string DisplayArgument(ITypeSymbol type) => type.TypeKind == TypeKind.Dynamic ? "object?" : Display(type);

    public static string InAngleBrackets(ImmutableArray<ITypeSymbol> types) =>
        types.IsEmpty ? "" : $"<{string.Join(", ", types.Select(Display))}>";

    /// <summary>An explicit implementation inherits its constraints, but must say which of three things <c>T?</c> means.</summary>
    public static string Constraints(IMethodSymbol method) => string.Concat(method.TypeParameters.Select(static parameter =>
        $" where {Display(parameter)} : {(parameter.IsValueType ? "struct" : parameter.IsReferenceType ? "class" : "default")}"));

    public static string WithoutInterfacePrefix(string name) =>
        name.Length > 1 && name[0] == 'I' && char.IsUpper(name[1]) ? name.Substring(1) : name;
}
