using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;

namespace Swarm.Generators.Analyzers;

/// <summary>Finds <c>Union</c> in the roles given to <c>RoundRobinRole</c>, or in a variable, field or property that they name.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class RoleUnionAnalyzer() : BotCodeAnalyzer(Rules.RolesLoseRepeats, OperationKind.Invocation)
{
    private protected override void Check(OperationAnalysisContext context)
    {
        if (context.Operation is not IInvocationOperation { TargetMethod.Name: "RoundRobinRole" } call)
        {
            return;
        }

        var declarations = call.Arguments.SelectMany(static argument => argument.Descendants())
            .SelectMany(static part => part.NamedSymbol()?.DeclaringSyntaxReferences ?? [])
            .Select(declaration => declaration.GetSyntax(context.CancellationToken));
        var union = declarations.Prepend(call.Syntax)
            .SelectMany(static syntax => syntax.DescendantNodes().OfType<InvocationExpressionSyntax>())
            .Select(static invocation => (invocation.Expression as MemberAccessExpressionSyntax)?.Name)
            .FirstOrDefault(static name => name?.Identifier.ValueText == "Union");
        if (union is not null)
        {
            Report(context, union.GetLocation());
        }
    }
}
