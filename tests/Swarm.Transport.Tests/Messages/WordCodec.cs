using System.Buffers;
using System.Text;

namespace Swarm.Transport.Tests.Messages;

/// <summary>Messages are text, and named by their first word. It answers <c>ping</c>, and skips <c>noise</c>.</summary>
internal class WordCodec : MessageCodec<string, string>
{
    public override void Encode(string message, IBufferWriter<byte> output) =>
        Encoding.UTF8.GetBytes(message == "unspeakable" ? throw new FormatException("no such word") : message, output);

    public override string Decode(ReadOnlyMemory<byte> frame) => Encoding.UTF8.GetString(frame.Span) switch
    {
        "noise" => null,
        "garbage" => throw new FormatException("not a word"),
        var text => text,
    };

    public override string NameOfSend(string message) => message.IndexOf(' ', StringComparison.Ordinal) is > 0 and var end
        ? message[..end]
        : message;

    public override string NameOfPush(string message) => NameOfSend(message);

    public override string Answer(string message) => message == "ping" ? "pong" : null;
}
