using System.Collections;
using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;
using Google.Protobuf;
using Swarm.Abstractions;

namespace Swarm.Bots.Messages;

/// <summary>Writes messages as JSON, without their <c>debug_redact</c> fields. Other secrets are hidden in the text.</summary>
internal static class MessageFormatter
{
    // Whoever shows the text escapes it for its own medium.
    private static readonly JsonSerializerOptions Readable = new(JsonSerializerDefaults.Web)
    {
        Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping,
        ReferenceHandler = ReferenceHandler.IgnoreCycles,
        Converters = { new ByteSequenceConverter() },
    };

    public static string Format(object? message)
    {
        try
        {
            return message switch
            {
                null => "null",
                string text => text,
                HttpBody body => body.ToString(),
                IMessage proto => ToJson(proto)?.ToJsonString(Readable) ?? "null",
                _ => JsonSerializer.Serialize(message, Readable),
            };
        }
        catch (Exception)
        {
            // A story is told because something failed already. ToString could show a secret, and the type's name cannot.
            return message!.GetType().Name;
        }
    }

    private static JsonNode? ToJson(IMessage message)
    {
        if (message is Google.Protobuf.WellKnownTypes.Any any)
        {
            return new JsonObject { ["@type"] = any.TypeUrl };
        }

        if (message.Descriptor.File.Package == "google.protobuf")
        {
            return JsonNode.Parse(JsonFormatter.Default.Format(message));
        }

        var json = new JsonObject();
        foreach (var field in message.Descriptor.Fields.InFieldNumberOrder())
        {
            var value = field.Accessor.GetValue(message);
            if (field.HasPresence ? field.Accessor.HasValue(message) : !IsDefault(value))
            {
                json[field.JsonName] = MessageLayout.IsRedacted(field) ? SecretText.Mask : ValueToJson(value);
            }
        }

        return json;
    }

    private static bool IsDefault(object? value) =>
        value is null or "" or ByteString { IsEmpty: true } or ICollection { Count: 0 }
        || (value is ValueType && value.Equals(Activator.CreateInstance(value.GetType())));

    private static JsonNode? ValueToJson(object? value)
    {
        switch (value)
        {
            case IMessage message:
                return ToJson(message);
            case IDictionary map:
                return new JsonObject(
                    map.Keys.Cast<object>().Select(key => KeyValuePair.Create(ValueToJson(key)!.ToString(), ValueToJson(map[key]))));
            case IList list:
                return new JsonArray([.. list.Cast<object>().Select(ValueToJson)]);
            default:
                var scalar = new StringWriter();
                JsonFormatter.Default.WriteValue(scalar, value);
                return JsonNode.Parse(scalar.ToString());
        }
    }
}
