using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using Google.Protobuf;
using Grpc.Core;
using Swarm.Abstractions;

namespace Swarm.Transport.Naming;

/// <summary>Keeps one <see cref="Operation"/> for each gRPC method and each kind of message.</summary>
internal sealed class OperationNames
{
    // A codec may name messages after what a server sends.
    private const int MaxCached = 4096;

    // Weak, since code may make a new method object for every call.
    private readonly ConditionalWeakTable<IMethod, Operation> _calls = [];
    private readonly ConcurrentDictionary<(OperationKind Kind, string Name), Operation> _messages = new();
    private int _cached;

    /// <summary>Such as <c>game.GroupService/Leave</c>.</summary>
    public Operation OfCall(IMethod method) =>
        _calls.GetValue(method, static method => new Operation(OperationKind.Call, method.FullName.TrimStart('/')));

    /// <summary>Such as <c>game.GroupUpdate.invite</c>: the message's type, and the case of its first <c>oneof</c> if one is set.</summary>
    public static string NameOf(object message) => message switch
    {
        IMessage { Descriptor.RealOneofCount: > 0 } proto
            when proto.Descriptor.Oneofs[0].Accessor.GetCaseFieldDescriptor(proto) is { } set => set.FullName,
        IMessage proto => proto.Descriptor.FullName,
        _ => message.GetType().Name,
    };

    public Operation OfPush(object message) => Of(OperationKind.Push, NameOf(message));

    /// <summary>Skips the look-up for a connection whose message is of the same name as its <paramref name="last"/>.</summary>
    public Operation Of(OperationKind kind, string name, ref Operation? last) =>
        last is not null && last.Name == name ? last : last = Of(kind, name);

    public Operation Of(OperationKind kind, string name)
    {
        if (_messages.TryGetValue((kind, name), out var known))
        {
            return known;
        }

        var operation = new Operation(kind, name);
        if (_cached < MaxCached && name.Length <= Operation.MaxNameLength && _messages.TryAdd((kind, name), operation))
        {
            Interlocked.Increment(ref _cached);
        }

        return operation;
    }
}
