using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using static Swarm.Generators.Proxies.SymbolText;

namespace Swarm.Generators.Proxies;

/// <summary>Turns a module interface into its model.</summary>
internal static class ModuleReader
{
    private static readonly string[] Suffixes = ["BotModule", "Module"];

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
        var bare = WithoutInterfacePrefix(name);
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
        Constraints(method),
        new(method.Parameters.Select(ReadParameter)));

    private static PropertyModel ReadProperty(IPropertySymbol property) => new(
        Display(property.ContainingType),
        property.Name,
        Display(property.Type),
        property.ReturnsByRefReadonly,
        new(property.Parameters.Select(ReadParameter)));

    private static ParameterModel ReadParameter(IParameterSymbol parameter) => new(
        parameter.RefKind switch { RefKind.None => "", RefKind.In => "in ", _ => "ref readonly " } + DisplayArgument(parameter.Type),
        parameter.RefKind != RefKind.None);
}
