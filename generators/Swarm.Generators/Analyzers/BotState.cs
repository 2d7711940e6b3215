using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Operations;

namespace Swarm.Generators.Analyzers;

/// <summary>Tells which operations touch state that only the bot's scheduler guards.</summary>
internal static class BotState
{
    public static bool IsTouchedBy(IOperation operation) => operation switch
    {
        _ when IsPublishedTo(operation) => false,

        // A proxy schedules methods, and passes getters straight through.
        IPropertyReferenceOperation { Instance.Type: { TypeKind: TypeKind.Interface } type } when type.IsModule() => true,
        IInvocationOperation call => IsThis(call.Instance),
        IMemberReferenceOperation member => IsThis(member.Instance) && (IsWritten(member) || !IsSafeToRead(member.Type)),
        _ => false,
    };

    public static string NameOf(IOperation state) => (state.NamedSymbol() ?? ((IInvocationOperation)state).TargetMethod).Name;

    private static bool IsThis(IOperation? instance) =>
        instance is IInstanceReferenceOperation { ReferenceKind: InstanceReferenceKind.ContainingTypeInstance };

    private static bool IsPublishedTo(IOperation operation) =>
        operation.Type.Is("Swarm", "StreamSubscription") && operation.Parent is IInvocationOperation { TargetMethod.Name: "Publish" };

    private static bool IsWritten(IOperation member) =>
        member.Parent is IIncrementOrDecrementOperation || (member.Parent as IAssignmentOperation)?.Target == member;

    private static bool IsSafeToRead(ITypeSymbol? type) =>
        type is { IsValueType: true } or { SpecialType: SpecialType.System_String }
        || type.DerivesFrom("BotClientBase")
        || type.Is("Swarm", "BotRuntime")
        || type.Is("Swarm", "LibraryConnection")
        || (type is { TypeKind: TypeKind.Interface } && type.IsModule());
}
