using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;

namespace Swarm.Generators.Analyzers;

/// <summary>Finds a scope in a <c>using</c> whose exceptions a <c>catch</c> around it swallows, so that it counts as a success.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class CaughtScopeAnalyzer() : BotCodeAnalyzer(Rules.ScopeMissesException, OperationKind.Using, OperationKind.UsingDeclaration)
{
    private protected override void Check(OperationAnalysisContext context)
    {
        var statement = context.Operation;
        var resources = (statement as IUsingOperation)?.Resources ?? ((IUsingDeclarationOperation)statement).DeclarationGroup;
        var scope = resources.DescendantsAndSelf().FirstOrDefault(static part => part.Type.Is("Swarm", "InstrumentationScope"));
        if (scope is not null && statement.IsCaught() && !IsEndedByHand(resources))
        {
            Report(context, scope.Syntax.GetLocation());
        }
    }

    private static bool IsEndedByHand(IOperation resources) =>
        (resources.NamedSymbol() ?? resources.Descendants().OfType<IVariableDeclaratorOperation>().FirstOrDefault()?.Symbol) is { } scope
        && resources.Root().Descendants().OfType<IInvocationOperation>()
            .Any(call => call.TargetMethod.Name is "Run" or "Fail" && call.Instance.Names(scope));
}
