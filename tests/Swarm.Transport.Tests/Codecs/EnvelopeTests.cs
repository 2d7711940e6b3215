using System.Buffers;
using CsCheck;
using Google.Protobuf;
using Swarm.Transport.Codecs;

namespace Swarm.Transport.Tests.Codecs;

/// <summary>The envelope in gRPC's types loses nothing of protos/swarm/envelope.proto, and keeps its bounds.</summary>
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
    public void Fields_of_a_later_version_are_skipped_and_reach_no_other_frame()
    {
        var envelope = Envelope.Parse((byte[])[0x78, 1, 0x7A, 1, 0, 0x7D, 0, 0, 0, 0, 0x08, 7]);

        Assert.That(Write(envelope), Is.EqualTo(new byte[] { 0x08, 7 }));
    }

    [TestCase(1_025)]
    [TestCase(1_000_000)]
    public void Too_many_headers_are_refused_with_little_garbage(int count)
    {
        byte[] frame = [0x08, 7, .. Enumerable.Range(0, 2 * count).Select(index => index % 2 == 0 ? (byte)0x1A : (byte)0)];
        var before = GC.GetAllocatedBytesForCurrentThread();

        var error = Assert.Throws<InvalidDataException>(() => Envelope.Parse(frame));

        Assert.That(GC.GetAllocatedBytesForCurrentThread() - before, Is.LessThan(1 << 20));
        Assert.That(error.Message, Is.EqualTo("it has more than 1024 headers"));
    }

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
        envelope.WriteTo(output);
        return output.WrittenSpan.ToArray();
    }
}
