using System.Buffers;
using Grpc.Core;

namespace Swarm.Transport.Buffers;

/// <summary>Runs gRPC marshallers over pooled memory, with one context of each kind per thread.</summary>
internal static class Payloads
{
    [ThreadStatic]
    private static Writing? _writing;

    [ThreadStatic]
    private static Reading? _reading;

    /// <summary>The caller returns the buffer.</summary>
    public static PooledBuffer Serialize<T>(Marshaller<T> marshaller, T message)
    {
        var context = _writing ??= new Writing();
        var buffer = context.Buffer = PooledBuffer.Rent();
        marshaller.ContextualSerializer(message, context);
        return buffer;
    }

    public static T Deserialize<T>(Marshaller<T> marshaller, ReadOnlyMemory<byte> payload)
    {
        var context = _reading ??= new Reading();
        context.Payload = payload;
        try
        {
            return marshaller.ContextualDeserializer(context);
        }
        finally
        {
            context.Payload = default;
        }
    }

    private sealed class Writing : SerializationContext
    {
        public PooledBuffer Buffer { get; set; } = null!;

        public override IBufferWriter<byte> GetBufferWriter() => Buffer;

        public override void SetPayloadLength(int payloadLength) => Buffer.GetSpan(payloadLength);

        public override void Complete(byte[] payload) => Buffer.Write(payload);

        public override void Complete()
        {
        }
    }

    private sealed class Reading : DeserializationContext
    {
        public ReadOnlyMemory<byte> Payload { get; set; }

        public override int PayloadLength => Payload.Length;

        public override byte[] PayloadAsNewBuffer() => Payload.ToArray();

        public override ReadOnlySequence<byte> PayloadAsReadOnlySequence() => new(Payload);
    }
}
