using System.Buffers;
using System.Text;
using System.Text.Json;
using System.Text.Json.Serialization;
using System.Text.Unicode;

namespace Swarm.Bots.Messages;

/// <summary>Writes the payload in a library's message, on which the serializer would otherwise give up the whole message.</summary>
internal sealed class ByteSequenceConverter : JsonConverter<ReadOnlySequence<byte>>
{
    public override ReadOnlySequence<byte> Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
        throw new NotSupportedException("Messages are only written.");

    public override void Write(Utf8JsonWriter writer, ReadOnlySequence<byte> value, JsonSerializerOptions options)
    {
        var bytes = value.ToArray();
        writer.WriteStringValue(Utf8.IsValid(bytes) ? Encoding.UTF8.GetString(bytes) : Convert.ToBase64String(bytes));
    }
}
