using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;

namespace Swarm.Generators.Analyzers;

/// <summary>
/// Finds a time limit that is put around a call instead of given to it. The call never hears of that limit, and at run time it looks
/// like a long poll that is rightly still open when its bot ends.
/// </summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class LeftBehindCallAnalyzer() : BotCodeAnalyzer(Rules.CallLeftBehind, OperationKind.Invocation)
{
    private protected override void Check(OperationAnalysisContext context)
    {
        var invocation = (IInvocationOperation)context.Operation;
        var method = invocation.TargetMethod;
        var leavesCall = method.Name switch
        {
            "WaitAsync" => method.Parameters.Any(static limit => limit.Type.Is("System", "TimeSpan"))
                && IsCall(invocation.Instance) && invocation.IsCaught(),
            "WhenAny" => invocation.Descendants().Any(IsCall) && invocation.Descendants().Any(IsTimer),
            _ => false,
        };
        if (leavesCall && method.ContainingType.IsTask())
        {
            Report(context, method.Name);
        }
    }

    // Only a call that is written in place: one that is kept in a variable may yet be awaited.
    private static bool IsCall(IOperation? operation) => operation switch
    {
        IInvocationOperation { TargetMethod.ContainingType: var type } =>
            type.IsModule() || type.Is("System.Net.Http", "HttpClient") || type.Is("System.Net.Http.Json", "HttpClientJsonExtensions"),
        IPropertyReferenceOperation { Property.Name: "ResponseAsync", Instance: IInvocationOperation } => true,
        _ => false,
    };

    private static bool IsTimer(IOperation operation) => operation is IInvocationOperation { TargetMethod: var method }
        && ((method.Name == "Delay" && method.ContainingType.IsTask())
            || (method.Name == "Think" && method.ContainingType.Is("Swarm", "ISwarmAgent")));
}
