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
            && context.Operation.Descendants().FirstOrDefault(inner => IsState(inner) && BotCode.FindOffload(inner) == context.Operation)
                is { } state)
        {
            var name = state.NamedSymbol() ?? ((IInvocationOperation)state).TargetMethod;
            Report(context, state.Syntax.GetLocation(), name.Name, offload);
        }
    }

    private static bool IsState(IOperation operation) => operation switch
    {
        // A proxy schedules methods, and passes getters straight through.
        IPropertyReferenceOperation { Instance.Type: { TypeKind: TypeKind.Interface } type } when type.IsModule() => true,
        IInvocationOperation call => IsThis(call.Instance),
        IMemberReferenceOperation member => IsThis(member.Instance) && (IsWritten(member) || !IsSafeToRead(member.Type)),
        _ => false,
    };

    private static bool IsThis(IOperation? instance) =>
        instance is IInstanceReferenceOperation { ReferenceKind: InstanceReferenceKind.ContainingTypeInstance };

    private static bool IsWritten(IOperation member) =>
        member.Parent is IIncrementOrDecrementOperation || (member.Parent as IAssignmentOperation)?.Target == member;

    private static bool IsSafeToRead(ITypeSymbol? type) =>
        type is { IsValueType: true } or { SpecialType: SpecialType.System_String }
        || type.DerivesFrom("BotClientBase")
        || type.Is("Swarm", "BotRuntime")
        || (type is { TypeKind: TypeKind.Interface } && type.IsModule());
}
