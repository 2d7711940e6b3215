using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;

namespace Swarm.Generators.Analyzers;

/// <summary>Finds tasks that are dropped: a call as a statement, or a variable that nothing reads, such as an armed wait.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class NeverAwaitedAnalyzer()
    : BotCodeAnalyzer(Rules.NeverAwaited, OperationKind.ExpressionStatement, OperationKind.VariableDeclarator)
{
    private protected override void Check(OperationAnalysisContext context)
    {
        switch (context.Operation)
        {
            case IExpressionStatementOperation statement
                when ((statement.Operation as IConditionalAccessOperation)?.WhenNotNull ?? statement.Operation) is IInvocationOperation call
                    && IsPending(call.Type):
                Report(context, call.Syntax.GetLocation(), $"The result of {call.TargetMethod.Name}");
                break;

            case IVariableDeclaratorOperation { Symbol: var local, Initializer: not null } declarator
                when IsPending(local.Type) && !declarator.Root().Descendants().Any(other => other.Names(local)):
                Report(context, local.Locations[0], $"'{local.Name}'");
                break;
        }
    }

    private static bool IsPending(ITypeSymbol? type) => type.IsTask() || type.IsValueTask() || type.Is("Grpc.Core", "AsyncUnaryCall");
}
