using System.Collections.Immutable;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;
using Swarm.Generators.Proxies;

namespace Swarm.Generators.Analyzers;

/// <summary>Says why a module interface gets no proxy, and how to mend it.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class ModuleInterfaceAnalyzer : DiagnosticAnalyzer
{
    /// <inheritdoc/>
    public override ImmutableArray<DiagnosticDescriptor> SupportedDiagnostics { get; } =
        ImmutableArray.Create(Rules.MemberCannotBeScheduled, Rules.ModuleHasNoProxy);

    /// <inheritdoc/>
    public override void Initialize(AnalysisContext context)
    {
        context.ConfigureGeneratedCodeAnalysis(GeneratedCodeAnalysisFlags.None);
        context.EnableConcurrentExecution();
        context.RegisterSymbolAction(CheckInterface, SymbolKind.NamedType);
        context.RegisterOperationAction(CheckAddModule, OperationKind.Invocation);
    }

    private static void CheckInterface(SymbolAnalysisContext context)
    {
        if (context.Symbol is not INamedTypeSymbol { TypeKind: TypeKind.Interface } module || !module.IsModule())
        {
            return;
        }

        if (!ModuleRules.CanBeNamed(module))
        {
            context.ReportDiagnostic(Diagnostic.Create(
                Rules.ModuleHasNoProxy,
                module.Locations[0],
                module.Name,
                "other files cannot see it. Make it, and the types around it, internal or public"));
        }

        foreach (var member in ModuleRules.MembersOf(module))
        {
            // A member of another module interface has been reported there.
            var isOwn = SymbolEqualityComparer.Default.Equals(member.ContainingType, module);
            if ((isOwn || !member.ContainingType.IsModule()) && ModuleRules.FindProblem(member) is { } problem)
            {
                context.ReportDiagnostic(Diagnostic.Create(
                    Rules.MemberCannotBeScheduled,
                    (isOwn ? member : module).Locations[0],
                    $"{member.ContainingType.Name}.{member.Name}",
                    problem));
            }
        }
    }

    // A generic interface is a fine base for others, so it is an error only where it is used as a module itself.
    private static void CheckAddModule(OperationAnalysisContext context)
    {
        if (context.Operation is IInvocationOperation { TargetMethod: { Name: "AddModule", TypeArguments.Length: 2 } method }
            && method.ContainingType.Is("Swarm", "BotRuntime")
            && method.TypeArguments[0] is INamedTypeSymbol module and ({ IsGenericType: true } or { TypeKind: TypeKind.Class }))
        {
            var name = module.ToDisplayString(SymbolDisplayFormat.MinimallyQualifiedFormat);
            var cure = module.TypeKind == TypeKind.Class
                ? "it is a class. Name the module's interface first, and its class second"
                : $"it is generic. Declare a plain interface that derives from it, as in 'interface IMyModule : {name};'";
            context.ReportDiagnostic(Diagnostic.Create(Rules.ModuleHasNoProxy, context.Operation.Syntax.GetLocation(), name, cure));
        }
    }
}
