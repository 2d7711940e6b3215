using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using Google.Protobuf;
using Google.Protobuf.Reflection;
using Grpc.Core;
using Swarm.Abstractions;

namespace Swarm.Transport.Naming;

/// <summary>Keeps one <see cref="Operation"/> for each gRPC method and each kind of push.</summary>
internal sealed class OperationNames
{
    // Weak, since code may make a new method object for every call.
    private readonly ConditionalWeakTable<IMethod, Operation> _calls = [];
    private readonly ConcurrentDictionary<object, Operation> _pushes = new(ReferenceEqualityComparer.Instance);

    /// <summary>Such as <c>game.GroupService/Leave</c>.</summary>
    public Operation OfCall(IMethod method) =>
        _calls.GetValue(method, static method => new Operation(OperationKind.Call, method.FullName.TrimStart('/')));

    /// <summary>Such as <c>game.GroupUpdate.invite</c>: the message's type, and the case of its first <c>oneof</c> if one is set.</summary>
    public Operation OfPush(object message)
    {
        object kind = message switch
        {
            IMessage { Descriptor.RealOneofCount: > 0 } proto
                when proto.Descriptor.Oneofs[0].Accessor.GetCaseFieldDescriptor(proto) is { } set => set,
            IMessage proto => proto.Descriptor,
            _ => message.GetType(),
        };
        return _pushes.GetOrAdd(kind, static kind => new Operation(
            OperationKind.Push, (kind as IDescriptor)?.FullName ?? ((Type)kind).Name));
    }
}
