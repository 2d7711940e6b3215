using System.Text;
using Grpc.Core;

namespace Swarm.Transport.Codecs;

/// <summary>A parsed frame of protos/swarm/envelope.proto. Its payload points into the frame.</summary>
internal struct Envelope
{
    private const int MaxEntries = 1024;

    public long CallId { get; private set; }

    public string? Method { get; private set; }

    public Metadata? Headers { get; private set; }

    public ReadOnlyMemory<byte>? Payload { get; private set; }

    public Status? Status { get; private set; }

    public Metadata? Trailers { get; private set; }

    public bool EndOfRequests { get; private set; }

    public long TimeoutMs { get; private set; }

    public int Credit { get; private set; }

    /// <exception cref="InvalidDataException">The frame is malformed.</exception>
    public static Envelope Parse(ReadOnlyMemory<byte> frame)
    {
        var envelope = default(Envelope);
        for (var field = new FieldReader(frame); field.MoveNext();)
        {
            envelope.Take(field);
        }

        return envelope.CallId > 0 ? envelope : throw new InvalidDataException("it has no call id");
    }

    private static Status ParseStatus(ReadOnlyMemory<byte> message)
    {
        var (code, detail) = (StatusCode.OK, "");
        for (var field = new FieldReader(message); field.MoveNext();)
        {
            if (field.Tag == EnvelopeField.StatusCode)
            {
                code = (ulong)field.Number <= (ulong)StatusCode.Unauthenticated ? (StatusCode)field.Number : StatusCode.Unknown;
            }
            else if (field.Tag == EnvelopeField.StatusMessage)
            {
                detail = Encoding.UTF8.GetString(field.Bytes.Span);
            }
        }

        return new Status(code, detail);
    }

    private static Metadata AddEntry(Metadata entries, ReadOnlyMemory<byte> message)
    {
        var key = "";
        ReadOnlySpan<byte> value = [];
        for (var field = new FieldReader(message); field.MoveNext();)
        {
            key = field.Tag == EnvelopeField.HeaderKey ? Encoding.UTF8.GetString(field.Bytes.Span) : key;
            value = field.Tag == EnvelopeField.HeaderValue ? field.Bytes.Span : value;
        }

        try
        {
            entries.Add(key.EndsWith(Metadata.BinaryHeaderSuffix, StringComparison.OrdinalIgnoreCase)
                ? new Metadata.Entry(key, value.ToArray())
                : new Metadata.Entry(key, Encoding.UTF8.GetString(value)));
        }
        catch (ArgumentException)
        {
            throw new InvalidDataException("a header in it has an invalid key");
        }

        return entries.Count <= MaxEntries ? entries : throw new InvalidDataException($"it has more than {MaxEntries} headers");
    }

    private void Take(in FieldReader field)
    {
        switch (field.Tag)
        {
            case EnvelopeField.CallId:
                CallId = field.Number;
                break;
            case EnvelopeField.Method:
                Method = field.Bytes.IsEmpty ? null : Encoding.UTF8.GetString(field.Bytes.Span);
                break;
            case EnvelopeField.Headers:
                Headers = AddEntry(Headers ?? [], field.Bytes);
                break;
            case EnvelopeField.Payload:
                Payload = field.Bytes;
                break;
            case EnvelopeField.Status:
                Status = ParseStatus(field.Bytes);
                break;
            case EnvelopeField.Trailers:
                Trailers = AddEntry(Trailers ?? [], field.Bytes);
                break;
            case EnvelopeField.EndOfRequests:
                EndOfRequests = field.Number != 0;
                break;
            case EnvelopeField.TimeoutMs:
                TimeoutMs = field.Number;
                break;
            case EnvelopeField.Credit:
                Credit = (ulong)field.Number <= int.MaxValue ? (int)field.Number : throw new InvalidDataException("its credit is invalid");
                break;
        }
    }
}
