using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;

namespace Swarm.Generators.Analyzers;

/// <summary>Finds <c>async void</c> methods, and async lambdas that are passed where no task is taken, as to <c>Listen</c>.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class AsyncVoidAnalyzer()
    : BotCodeAnalyzer(Rules.AsyncVoid, OperationKind.MethodBody, OperationKind.LocalFunction, OperationKind.AnonymousFunction)
{
    private protected override void Check(OperationAnalysisContext context)
    {
        if ((context.Operation.DeclaredFunction() ?? context.ContainingSymbol)
            is IMethodSymbol { IsAsync: true, ReturnsVoid: true } function)
        {
            Report(
                context,
                function.Locations[0],
                function.MethodKind == MethodKind.AnonymousFunction
                    ? "Keep the handler synchronous, and do the rest after awaiting ListenOnceUntil or WaitUntil"
                    : "Return Task, and await it");
        }
    }
}
