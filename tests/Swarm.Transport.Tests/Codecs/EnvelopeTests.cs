using System.Buffers;
using CsCheck;
using Google.Protobuf;
using Swarm.Transport.Codecs;

namespace Swarm.Transport.Tests.Codecs;

/// <summary>Holds the hand-written envelope code to what protoc makes of protos/swarm/envelope.proto.</summary>
public sealed class EnvelopeTests
{
    private static readonly string[] Letters = ["a", "é", "😈", "\n", " "];
    private static readonly Gen<string> Text = Gen.Int[0, 4].Select(index => Letters[index]).Array[0, 150].Select(string.Concat);

    private static readonly Gen<Wire.Header[]> Headers = Gen.OneOf(
        Text.Select(text => new Wire.Header { Key = "key", Value = ByteString.CopyFromUtf8(text) }),
        Gen.Byte.Array[0, 200].Select(bytes => new Wire.Header { Key = "key-bin", Value = ByteString.CopyFrom(bytes) })).Array[0, 3];

    private static readonly Gen<Wire.Envelope> Envelopes = Gen.Select(
        Gen.Long[1, long.MaxValue], Text, Headers, Gen.Byte.Array[0, 300].Null(), Gen.Int[-1, 16], Headers, Gen.Int[0, int.MaxValue],
        (id, text, headers, payload, code, trailers, number) =>
        {
            var envelope = new Wire.Envelope { CallId = id, Method = text, Headers = { headers }, Trailers = { trailers } };
            (envelope.EndOfRequests, envelope.TimeoutMs, envelope.Credit) = (number % 2 == 0, number / 3, number);
            envelope.Status = code < 0 ? null : new() { Code = code, Message = text };
            if (payload is not null)
            {
                envelope.Payload = ByteString.CopyFrom(payload);
            }

            return envelope;
        });

    [Test]
    public void What_generated_code_writes_is_read_and_written_back_unchanged() => Envelopes.Holds(
        envelope => Wire.Envelope.Parser.ParseFrom(Write(Envelope.Parse(envelope.ToByteArray()))).Equals(envelope),
        count: 300);

    [Test]
    public void Fields_of_a_later_version_are_skipped() =>
        Assert.That(Envelope.Parse((byte[])[0x78, 1, 0x7A, 1, 0, 0x7D, 0, 0, 0, 0, 0x08, 7]).CallId, Is.EqualTo(7));

    [Test]
    public void The_example_in_the_docs_is_what_a_client_sends()
    {
        var bytes = new Marshaller<byte[]>(message => message, message => message);
        var method = new Method<byte[], byte[]>(MethodType.Unary, "a.B", "C", bytes, bytes);
        var output = new ArrayBufferWriter<byte>();

        EnvelopeCodec.Instance.Encode(new() { CallId = 1, Method = method, Message = new(), Payload = new byte[] { 8, 7 } }, output);

        Assert.That(Convert.ToHexString(output.WrittenSpan), Is.EqualTo("0801" + "12062F612E422F43" + "22020807" + "3801"));
    }

    private static byte[] Write(Envelope envelope)
    {
        var output = new ArrayBufferWriter<byte>();
        var writer = new EnvelopeWriter(output, envelope.CallId);
        writer.Method(envelope.Method ?? "");
        writer.Headers(envelope.Headers);
        if (envelope.Payload is { } payload)
        {
            writer.Payload(payload.Span);
        }

        if (envelope.Status is { } status)
        {
            writer.Status(status);
        }

        writer.Trailers(envelope.Trailers);
        writer.EndOfRequests(envelope.EndOfRequests);
        writer.Timeout(envelope.TimeoutMs == 0 ? null : TimeSpan.FromMilliseconds(envelope.TimeoutMs));
        writer.Credit(envelope.Credit);
        return output.WrittenSpan.ToArray();
    }
}
