using System.Buffers;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;

namespace MyGame.Load;

// One message, such as {"type":"whisper","id":2,"data":{"text":"gg"}}. An answer repeats its request's id, and a push has none.
public sealed record Packet(string Type, int? Id = null, JsonNode? Data = null, string? Error = null)
{
    public static JsonSerializerOptions Json { get; } = new(JsonSerializerDefaults.Web)
    {
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
    };

    public static Packet Of(string type, int? id, object? data) => new(type, id, JsonSerializer.SerializeToNode(data, Json));

    public T Read<T>() => Data.Deserialize<T>(Json) ?? throw new InvalidDataException($"The message \"{Type}\" has no data.");
}

// Turns a message into one WebSocket message, and back.
internal sealed class JsonCodec : MessageCodec<Packet, Packet>
{
    public override bool SendsText => true;

    // Each name gets a row in the results. Without these, every message would be counted as "Packet".
    public override string NameOfSend(Packet message) => message.Type;

    public override string NameOfPush(Packet message) => message.Type;

    // What the protocol answers by itself, such as the server's heartbeat.
    public override Packet? Answer(Packet message) => message.Type == "ping" ? new Packet("pong") : null;

    public override void Encode(Packet message, IBufferWriter<byte> output) =>
        output.Write(JsonSerializer.SerializeToUtf8Bytes(message, Packet.Json));

    public override Packet? Decode(ReadOnlyMemory<byte> frame) => JsonSerializer.Deserialize<Packet>(frame.Span, Packet.Json);
}
