using System.Buffers;
using Google.Protobuf;
using Google.Protobuf.Collections;
using Grpc.Core;

namespace Swarm.Transport.Codecs;

/// <summary>A frame of protos/swarm/envelope.proto in gRPC's own types. Generated code reads and writes it.</summary>
internal readonly record struct Envelope(long CallId)
{
    private const int MaxEntries = 1024;

    // A smaller frame is parsed before its headers are counted, since it cannot make much garbage.
    private const int LargeFrameBytes = 64 << 10;

    // One for each thread: a new one, with its two lists, would add a quarter to what a call allocates.
    [ThreadStatic]
    private static Wire.Envelope? _scratch;

    public string? Method { get; init; }

    public Metadata? Headers { get; init; }

    public ReadOnlyMemory<byte>? Payload { get; init; }

    public Status? Status { get; init; }

    public Metadata? Trailers { get; init; }

    public bool EndOfRequests { get; init; }

    public long TimeoutMs { get; init; }

    public int Credit { get; init; }

    /// <exception cref="InvalidDataException">The frame is malformed.</exception>
    public static Envelope Parse(ReadOnlyMemory<byte> frame)
    {
        // Not put back if parsing throws, or if it holds fields of a later version, which cannot be cleared.
        var wire = Rent();
        try
        {
            CheckFieldCount(frame);
            wire.MergeFrom(frame.Span);
        }
        catch (InvalidProtocolBufferException)
        {
            throw new InvalidDataException("it is not a protobuf envelope");
        }

        var envelope = new Envelope(wire.CallId > 0 ? wire.CallId : throw new InvalidDataException("it has no call id"))
        {
            Method = wire.Method.Length == 0 ? null : wire.Method,
            Headers = Read(wire.Headers),
            Payload = wire.HasPayload ? wire.Payload.Memory : default(ReadOnlyMemory<byte>?),
            Status = wire.Status is { } status ? new Status(Known(status.Code), status.Message) : null,
            Trailers = Read(wire.Trailers),
            EndOfRequests = wire.EndOfRequests,
            TimeoutMs = wire.TimeoutMs,
            Credit = wire.Credit >= 0 ? wire.Credit : throw new InvalidDataException("its credit is invalid"),
        };
        Clear(wire);
        _scratch = wire.CalculateSize() == 0 ? wire : null;
        return envelope;
    }

    public void WriteTo(IBufferWriter<byte> output)
    {
        var wire = Rent();
        (wire.CallId, wire.Method, wire.EndOfRequests) = (CallId, Method ?? "", EndOfRequests);
        (wire.TimeoutMs, wire.Credit) = (TimeoutMs, Credit);
        wire.Status = Status is { } status ? new() { Code = (int)Known((int)status.StatusCode), Message = status.Detail ?? "" } : null;
        Write(Headers, wire.Headers);
        Write(Trailers, wire.Trailers);
        if (Payload is { } payload)
        {
            wire.Payload = payload.IsEmpty ? ByteString.Empty : UnsafeByteOperations.UnsafeWrap(payload);
        }

        wire.WriteTo(output);
        Clear(wire);
        _scratch = wire;
    }

    private static Wire.Envelope Rent()
    {
        var wire = _scratch ?? new();
        _scratch = null;
        return wire;
    }

    private static void Clear(Wire.Envelope wire)
    {
        (wire.CallId, wire.Method, wire.Status, wire.EndOfRequests, wire.TimeoutMs, wire.Credit) = (0, "", null, false, 0, 0);
        wire.ClearPayload();
        wire.Headers.Clear();
        wire.Trailers.Clear();
    }

    // Two bytes make an empty header, so a frame of 16 MiB would otherwise become millions of objects before it was refused.
    private static void CheckFieldCount(ReadOnlyMemory<byte> frame)
    {
        if (frame.Length <= LargeFrameBytes)
        {
            return;
        }

        using var input = UnsafeByteOperations.UnsafeWrap(frame).CreateCodedInput();
        for (var fields = 0; input.ReadTag() != 0; input.SkipLastField())
        {
            if (++fields > 3 * MaxEntries)
            {
                throw TooManyHeaders();
            }
        }
    }

    private static InvalidDataException TooManyHeaders() => new($"it has more than {MaxEntries} headers");

    private static StatusCode Known(int code) => (uint)code <= (uint)StatusCode.Unauthenticated ? (StatusCode)code : StatusCode.Unknown;

    private static Metadata? Read(RepeatedField<Wire.Header> headers)
    {
        if (headers.Count is 0 or > MaxEntries)
        {
            return headers.Count == 0 ? null : throw TooManyHeaders();
        }

        Metadata entries = [];
        try
        {
            foreach (var header in headers)
            {
                entries.Add(header.Key.EndsWith(Metadata.BinaryHeaderSuffix, StringComparison.OrdinalIgnoreCase)
                    ? new Metadata.Entry(header.Key, header.Value.ToByteArray())
                    : new Metadata.Entry(header.Key, header.Value.ToStringUtf8()));
            }
        }
        catch (ArgumentException)
        {
            throw new InvalidDataException("a header in it has an invalid key");
        }

        return entries;
    }

    private static void Write(Metadata? entries, RepeatedField<Wire.Header> headers)
    {
        for (var index = 0; index < entries?.Count; index++)
        {
            var entry = entries[index];
            var value = entry.IsBinary ? UnsafeByteOperations.UnsafeWrap(entry.ValueBytes) : ByteString.CopyFromUtf8(entry.Value);
            headers.Add(new Wire.Header { Key = entry.Key, Value = value });
        }
    }
}
