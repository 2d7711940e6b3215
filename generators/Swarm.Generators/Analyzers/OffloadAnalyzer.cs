using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;

namespace Swarm.Generators.Analyzers;

/// <summary>Finds <c>Task.Run</c> and its like touching state that the scheduler guards. Work on locals alone is fine.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class OffloadAnalyzer()
    : BotCodeAnalyzer(Rules.StateTouchedOffScheduler, OperationKind.Invocation, OperationKind.ObjectCreation)
{
    private protected override void Check(OperationAnalysisContext context)
    {
        if (BotCode.OffloadName(context.Operation) is { } offload
            && context.Operation.Descendants()
                .FirstOrDefault(inner => BotState.IsTouchedBy(inner) && BotCode.FindOffload(inner) == context.Operation) is { } state)
        {
            Report(context, state.Syntax.GetLocation(), BotState.NameOf(state), offload);
        }
    }
}
