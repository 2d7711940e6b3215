using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;

namespace Swarm.Generators.Analyzers;

/// <summary>Finds NUnit asserts that wait by blocking: those given an async delegate, and delayed constraints.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class BlockingAssertAnalyzer() : BotCodeAnalyzer(Rules.AssertBlocks, OperationKind.Invocation)
{
    private protected override void Check(OperationAnalysisContext context)
    {
        var call = (IInvocationOperation)context.Operation;
        var method = call.TargetMethod;
        if (method.Name == "After" && method.ContainingType.Is("NUnit.Framework.Constraints", "Constraint"))
        {
            Report(context, "A constraint with After", "Await bot.WaitUntil(() => condition), then assert");
        }
        else if (IsAssert(method.ContainingType) && !IsAwaitable(method.ReturnType) && call.Arguments.Any(IsAsyncDelegate))
        {
            Report(
                context,
                $"{method.ContainingType.Name}.{method.Name} with an async delegate",
                method.Name == "Multiple" ? "Await Assert.MultipleAsync instead" : "Await Assert.ThatAsync instead");
        }
    }

    private static bool IsAssert(ITypeSymbol type) => type.Name is "Assert" or "Assume" or "Warn" && type.Is("NUnit.Framework", type.Name);

    private static bool IsAsyncDelegate(IArgumentOperation argument) =>
        IsAwaitable((argument.Value.Type as INamedTypeSymbol)?.DelegateInvokeMethod?.ReturnType);

    private static bool IsAwaitable(ITypeSymbol? type) => type.IsTask() || type.IsValueTask();
}
