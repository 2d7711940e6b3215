using System.Collections.Immutable;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Swarm.Generators.Proxies;

/// <summary>Turns a module interface into its model.</summary>
internal static class ModuleReader
{
    private static readonly string[] Suffixes = ["BotModule", "Module"];

    private static readonly SymbolDisplayFormat TypeFormat =
        SymbolDisplayFormat.FullyQualifiedFormat.AddMiscellaneousOptions(
            SymbolDisplayMiscellaneousOptions.IncludeNullableReferenceTypeModifier);

    public static bool MayBeModule(SyntaxNode node) => node is InterfaceDeclarationSyntax { BaseList: not null };

    /// <summary>Null unless the node is a module interface that can have a proxy. A partial interface yields one model.</summary>
    public static ModuleModel? Read(GeneratorSyntaxContext context, CancellationToken cancellation)
    {
        if (context.SemanticModel.GetDeclaredSymbol(context.Node, cancellation) is not INamedTypeSymbol { IsGenericType: false } module
            || !module.IsModule()
            || !ModuleRules.CanBeNamed(module)
            || module.DeclaringSyntaxReferences.Select(part => part.GetSyntax(cancellation)).First(MayBeModule) != context.Node)
        {
            return null;
        }

        var members = ModuleRules.MembersOf(module).ToList();
        return members.Exists(static member => ModuleRules.FindProblem(member) is not null)
            ? null
            : new ModuleModel(
                $"{module.ToDisplayString().Replace("@", "")}.Proxy.g.cs",
                Display(module),
                ShortName(module.Name),
                new(members.OfType<IMethodSymbol>().Select(ReadMethod)),
                new(members.OfType<IPropertySymbol>().Select(ReadProperty)));
    }

    private static string ShortName(string name)
    {
        var bare = name.Length > 1 && name[0] == 'I' && char.IsUpper(name[1]) ? name.Substring(1) : name;
        var suffix = Array.Find(Suffixes, suffix => bare.Length > suffix.Length && bare.EndsWith(suffix, StringComparison.Ordinal));
        return bare.Substring(0, bare.Length - (suffix?.Length ?? 0));
    }

    private static MethodModel ReadMethod(IMethodSymbol method) => new(
        Display(method.ContainingType),
        method.Name,
        Display(method.ReturnType),
        method.ReturnType is INamedTypeSymbol task && task.IsTask()
            ? "global::System.Threading.Tasks.ValueTask" + InAngleBrackets(task.TypeArguments)
            : null,
        InAngleBrackets(method.TypeArguments),
        string.Concat(method.TypeParameters.Select(Constraint)),
        new(method.Parameters.Select(ReadParameter)));

    private static PropertyModel ReadProperty(IPropertySymbol property) => new(
        Display(property.ContainingType),
        property.Name,
        Display(property.Type),
        property.ReturnsByRefReadonly,
        new(property.Parameters.Select(ReadParameter)));

    // A dynamic argument would make the forwarding call bind at run time, by reflection.
    private static ParameterModel ReadParameter(IParameterSymbol parameter) => new(
        parameter.RefKind switch { RefKind.None => "", RefKind.In => "in ", _ => "ref readonly " }
            + (parameter.Type.TypeKind == TypeKind.Dynamic ? "object?" : Display(parameter.Type)),
        parameter.RefKind != RefKind.None);

    // An explicit implementation inherits its constraints, but must say which of three things `T?` means.
    private static string Constraint(ITypeParameterSymbol parameter) =>
        $" where {Display(parameter)} : {(parameter.IsValueType ? "struct" : parameter.IsReferenceType ? "class" : "default")}";

    private static string InAngleBrackets(ImmutableArray<ITypeSymbol> types) =>
        types.IsEmpty ? "" : $"<{string.Join(", ", types.Select(Display))}>";

    private static string Display(ITypeSymbol type) => type.ToDisplayString(TypeFormat);
}
