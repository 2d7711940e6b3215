using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;

namespace Swarm.Generators.Analyzers;

/// <summary>Finds a wait that reports its timeout in its result, where that result is thrown away.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class IgnoredAnswerAnalyzer() : BotCodeAnalyzer(Rules.AnswerIgnored, OperationKind.Invocation)
{
    private protected override void Check(OperationAnalysisContext context)
    {
        var call = (IInvocationOperation)context.Operation;
        var cure = call switch
        {
            { Type: INamedTypeSymbol { TypeArguments.Length: 1 } task }
                when task.IsTask() && task.TypeArguments[0].Is("Swarm", "WaitResult") => "Add ThrowIfTimeout(), or look at TimedOut",
            { TargetMethod: { Name: "TryGetTicket" or "TryGetTickets" } method }
                when method.ContainingType.Is("Swarm", "ITicketBoard") => "Add ThrowIfTicketIsNull(), or check it for null",
            _ => null,
        };
        if (cure is not null && IsDropped(call, isAwaited: false))
        {
            Report(context, call.TargetMethod.Name, cure);
        }
    }

    // A task that is dropped without being awaited is another rule's to report.
    private static bool IsDropped(IOperation value, bool isAwaited) => value.Parent switch
    {
        IExpressionStatementOperation => isAwaited,
        IAwaitOperation awaited => IsDropped(awaited, isAwaited: true),
        IReturnOperation => value.Type is INamedTypeSymbol { IsGenericType: false } plain && plain.IsTask(),
        IConversionOperation or IArgumentOperation or IArrayInitializerOperation or IArrayCreationOperation
            or ICollectionExpressionOperation => IsDropped(value.Parent, isAwaited),
        IInvocationOperation { TargetMethod: { Name: "WhenAll" } method } all when method.ContainingType.IsTask() =>
            IsDropped(all, isAwaited),
        IVariableInitializerOperation { Parent: IVariableDeclaratorOperation { Symbol: var local } } =>
            value.Root().Descendants().Where(use => use.Names(local)).ToList() is var uses
            && (isAwaited ? uses.Count == 0 : uses.Count > 0 && uses.TrueForAll(static use => IsDropped(use, isAwaited: false))),
        _ => false,
    };
}
