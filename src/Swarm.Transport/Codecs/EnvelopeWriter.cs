using System.Buffers;
using System.Text;
using Google.Protobuf;
using Grpc.Core;

namespace Swarm.Transport.Codecs;

/// <summary>Writes an envelope field by field. Generated code would allocate the envelope, its lists and a copy of the payload.</summary>
internal readonly struct EnvelopeWriter
{
    private const int MaxNumberFieldBytes = 11;

    private readonly IBufferWriter<byte> _output;

    public EnvelopeWriter(IBufferWriter<byte> output, long callId)
    {
        _output = output;
        Number(EnvelopeField.CallId, callId);
    }

    public void Method(string fullName) => Text(EnvelopeField.Method, [], fullName);

    public void Headers(Metadata? headers) => Entries(EnvelopeField.Headers, headers);

    public void Trailers(Metadata? trailers) => Entries(EnvelopeField.Trailers, trailers);

    public void Header(string key, ReadOnlySpan<byte> valuePrefix, string? value)
    {
        if (value is not null)
        {
            Entry(EnvelopeField.Headers, key, valuePrefix, value);
        }
    }

    public void Payload(ReadOnlySpan<byte> payload)
    {
        Number(EnvelopeField.Payload, payload.Length);
        _output.Write(payload);
    }

    public void Status(Status status)
    {
        var detail = status.Detail ?? "";
        var code = (uint)status.StatusCode <= (uint)StatusCode.Unauthenticated ? status.StatusCode : StatusCode.Unknown;
        var detailSize = detail.Length == 0 ? 0 : FieldSize(Encoding.UTF8.GetByteCount(detail));
        Number(EnvelopeField.Status, (code == StatusCode.OK ? 0 : 2) + detailSize);
        NumberUnlessZero(EnvelopeField.StatusCode, (long)code);
        if (detail.Length > 0)
        {
            Text(EnvelopeField.StatusMessage, [], detail);
        }
    }

    public void EndOfRequests(bool ended) => NumberUnlessZero(EnvelopeField.EndOfRequests, ended ? 1 : 0);

    public void Timeout(TimeSpan? timeout) =>
        NumberUnlessZero(EnvelopeField.TimeoutMs, timeout is { } left ? Math.Max(1, (long)Math.Ceiling(left.TotalMilliseconds)) : 0);

    public void Credit(int bytes) => NumberUnlessZero(EnvelopeField.Credit, bytes);

    private static int FieldSize(int length) => 1 + CodedOutputStream.ComputeLengthSize(length) + length;

    private void Entries(byte tag, Metadata? entries)
    {
        for (var index = 0; index < entries?.Count; index++)
        {
            var entry = entries[index];
            Entry(tag, entry.Key, entry.IsBinary ? entry.ValueBytes : [], entry.IsBinary ? "" : entry.Value);
        }
    }

    private void Entry(byte tag, string key, ReadOnlySpan<byte> valuePrefix, string value)
    {
        Number(tag, FieldSize(Encoding.UTF8.GetByteCount(key)) + FieldSize(valuePrefix.Length + Encoding.UTF8.GetByteCount(value)));
        Text(EnvelopeField.HeaderKey, [], key);
        Text(EnvelopeField.HeaderValue, valuePrefix, value);
    }

    private void Text(byte tag, ReadOnlySpan<byte> prefix, string text)
    {
        var length = prefix.Length + Encoding.UTF8.GetByteCount(text);
        Number(tag, length);
        var span = _output.GetSpan(length);
        prefix.CopyTo(span);
        Encoding.UTF8.GetBytes(text, span[prefix.Length..]);
        _output.Advance(length);
    }

    private void NumberUnlessZero(byte tag, long value)
    {
        if (value != 0)
        {
            Number(tag, value);
        }
    }

    private void Number(byte tag, long value)
    {
        var span = _output.GetSpan(MaxNumberFieldBytes);
        span[0] = tag;
        var length = 1;
        var rest = (ulong)value;
        for (; rest >= 0x80; rest >>= 7)
        {
            span[length++] = (byte)(rest | 0x80);
        }

        span[length++] = (byte)rest;
        _output.Advance(length);
    }
}
