using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;

namespace Swarm.Generators.Analyzers;

/// <summary>Finds code that holds the scheduler's thread while it waits.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class BlockingAnalyzer() : BotCodeAnalyzer(Rules.Blocks, OperationKind.Invocation, OperationKind.PropertyReference)
{
    private const string Await = "Await the task instead";

    private protected override void Check(OperationAnalysisContext context)
    {
        if (Describe(context.Operation) is var (what, cure) && BotCode.FindOffload(context.Operation) is null)
        {
            Report(context, what, cure);
        }
    }

    private static (string What, string Cure)? Describe(IOperation operation) => operation switch
    {
        IPropertyReferenceOperation { Property: { Name: "Result", ContainingType: var type }, Instance: { } task }
            when (type.IsTask() || type.IsValueTask()) && !HasCompleted(task) => (".Result", Await),
        IInvocationOperation { TargetMethod.Name: "GetResult", Instance: IInvocationOperation { TargetMethod.Name: "GetAwaiter" } awaiter }
            when awaiter.Instance is { } task && !HasCompleted(task) => (".GetResult()", Await),
        IInvocationOperation { TargetMethod: { ContainingType: var type } method } => method.Name switch
        {
            "Wait" when type.IsTask() => (".Wait()", Await),
            "WaitAll" or "WaitAny" when type.IsTask() => ($"Task.{method.Name}", $"Await Task.When{method.Name.Substring(4)} instead"),
            "Wait" when type.Is("System.Threading", "SemaphoreSlim") => ("SemaphoreSlim.Wait", "Await WaitAsync instead"),
            "Sleep" when type.Is("System.Threading", "Thread") => ("Thread.Sleep", "Await swarm.Think or Task.Delay instead"),
            _ => null,
        },
        _ => null,
    };

    // Reading results after `await Task.WhenAll(first, second)`, after a check, or in a continuation is common and safe.
    private static bool HasCompleted(IOperation task) =>
        Sources(task).Any(source => task.Root().Descendants().Any(other => Completes(other, source, task)));

    // The variables that a task comes from: its own, and the collection that it is an element of.
    private static IEnumerable<ISymbol> Sources(IOperation task)
    {
        var symbol = task.NamedSymbol();
        var collection = task switch
        {
            IArrayElementReferenceOperation element => element.ArrayReference,
            IPropertyReferenceOperation { Property.IsIndexer: true } element => element.Instance,
            _ => task.Ancestors().Select(outer => CollectionOf(symbol, outer)).FirstOrDefault(static found => found is not null),
        };
        return (collection?.DescendantsAndSelf().Select(static part => part.NamedSymbol()) ?? [symbol]).OfType<ISymbol>();
    }

    private static IOperation? CollectionOf(ISymbol? item, IOperation outer) => outer switch
    {
        IForEachLoopOperation loop when loop.Locals.Contains(item, SymbolEqualityComparer.Default) => loop.Collection,
        IAnonymousFunctionOperation { Parent.Parent.Parent: IInvocationOperation query } lambda
            when lambda.Symbol.Parameters.Contains(item, SymbolEqualityComparer.Default) && query.TargetMethod.Name != "ContinueWith" =>
            query.Instance ?? query.Arguments[0].Value,
        _ => null,
    };

    private static bool Completes(IOperation other, ISymbol source, IOperation task) => other switch
    {
        IAwaitOperation wait => wait.Syntax.Span.End <= task.Syntax.SpanStart && WaitsFor(wait.Operation, source),
        IPropertyReferenceOperation { Property.Name: "IsCompleted" or "IsCompletedSuccessfully" } check =>
            check.Instance is { } tested && Sources(tested).Contains(source, SymbolEqualityComparer.Default),
        IAnonymousFunctionOperation { Parent.Parent.Parent: IInvocationOperation { TargetMethod.Name: "ContinueWith" } } continuation =>
            SymbolEqualityComparer.Default.Equals(continuation.Symbol.Parameters.FirstOrDefault(), source),
        _ => false,
    };

    private static bool WaitsFor(IOperation awaited, ISymbol task) =>
        awaited is not IInvocationOperation { TargetMethod.Name: "WhenAny" } && awaited.DescendantsAndSelf().Any(part => part.Names(task));
}
