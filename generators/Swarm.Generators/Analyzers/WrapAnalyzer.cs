using System.Collections.Immutable;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;
using Swarm.Generators.Wrapping;

namespace Swarm.Generators.Analyzers;

/// <summary>Says why <c>Runtime.Wrap</c> gets no proxy for a type, and what to do instead.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class WrapAnalyzer : DiagnosticAnalyzer
{
    /// <inheritdoc/>
    public override ImmutableArray<DiagnosticDescriptor> SupportedDiagnostics { get; } = ImmutableArray.Create(Rules.CannotBeWrapped);

    /// <inheritdoc/>
    public override void Initialize(AnalysisContext context)
    {
        context.ConfigureGeneratedCodeAnalysis(GeneratedCodeAnalysisFlags.None);
        context.EnableConcurrentExecution();
        context.RegisterOperationAction(Check, OperationKind.Invocation, OperationKind.MethodReference);
    }

    private static void Check(OperationAnalysisContext context)
    {
        var method = (context.Operation as IInvocationOperation)?.TargetMethod ?? ((IMethodReferenceOperation)context.Operation).Method;
        if (!LibraryRules.IsWrap(method) || method.TypeArguments[0].TypeKind == TypeKind.Error)
        {
            return;
        }

        var name = method.TypeArguments[0].ToDisplayString(SymbolDisplayFormat.MinimallyQualifiedFormat);
        foreach (var problem in LibraryRules.FindProblems(method.TypeArguments[0], context.Compilation))
        {
            context.ReportDiagnostic(Diagnostic.Create(Rules.CannotBeWrapped, context.Operation.Syntax.GetLocation(), name, problem));
        }
    }
}
