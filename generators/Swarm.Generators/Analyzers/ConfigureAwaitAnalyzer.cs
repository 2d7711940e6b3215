using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;

namespace Swarm.Generators.Analyzers;

/// <summary>Finds awaits that do not come back to the scheduler.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class ConfigureAwaitAnalyzer() : BotCodeAnalyzer(Rules.LeavesScheduler, OperationKind.Invocation)
{
    // ConfigureAwaitOptions.ContinueOnCapturedContext
    private const int ComesBack = 1;

    private protected override void Check(OperationAnalysisContext context)
    {
        if (context.Operation is IInvocationOperation { TargetMethod.Name: "ConfigureAwait" } call
            && call.Arguments.Any(static argument => argument.Value.ConstantValue.Value is var value
                && (value is false || (value is int options && (options & ComesBack) == 0)))
            && BotCode.FindOffload(call) is null)
        {
            Report(context);
        }
    }
}
