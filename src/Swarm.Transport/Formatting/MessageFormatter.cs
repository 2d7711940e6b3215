using System.Collections;
using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Nodes;
using Google.Protobuf;
using Google.Protobuf.Reflection;
using Swarm.Abstractions;

namespace Swarm.Transport.Formatting;

/// <summary>Writes messages as JSON, with the values of secret-looking names and of <c>debug_redact</c> fields hidden.</summary>
internal sealed class MessageFormatter : IMessageFormatter
{
    // Whoever shows the text escapes it for its own medium.
    private static readonly JsonSerializerOptions Readable = new(JsonSerializerDefaults.Web)
    {
        Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping,
    };

    public string Format(object message)
    {
        if (message is string text && text is not ['{', ..])
        {
            return text;
        }

        try
        {
            var json = message switch
            {
                IMessage proto => ToJson(proto),
                string written => JsonNode.Parse(written),
                _ => JsonSerializer.SerializeToNode(message, Readable),
            };
            HideSecretNames(json);
            return json?.ToJsonString(Readable) ?? "null";
        }
        catch (Exception)
        {
            // A story is told because something failed already. ToString could show a secret, and the type's name cannot.
            return message.GetType().Name;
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
                json[field.JsonName] = IsRedacted(field) ? SecretText.Mask : ValueToJson(value);
            }
        }

        return json;
    }

    private static bool IsRedacted(FieldDescriptor field) => field.GetOptions()?.DebugRedact == true;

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

    private static void HideSecretNames(JsonNode? node)
    {
        foreach (var item in node as JsonArray ?? [])
        {
            HideSecretNames(item);
        }

        foreach (var (name, value) in (node as JsonObject)?.ToArray() ?? [])
        {
            if (SecretText.IsSecretName(name))
            {
                node![name] = SecretText.Mask;
            }
            else
            {
                HideSecretNames(value);
            }
        }
    }
}
