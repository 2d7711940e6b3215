using System.Collections.Concurrent;
using System.Reflection;
using System.Text.Json.Serialization;
using Google.Protobuf;
using Google.Protobuf.Reflection;
using Swarm.Abstractions;

namespace Swarm.Bots.Messages;

/// <summary>The fields of one type of message in which a secret could be. It is worked out once for each type.</summary>
internal sealed class MessageLayout
{
    private static readonly ConcurrentDictionary<Type, MessageLayout> Known = new();

    private MessageLayout(IEnumerable<Field> fields, bool declaresSecrets) => (Fields, DeclaresSecrets) = ([.. fields], declaresSecrets);

    public Field[] Fields { get; }

    /// <summary>Whether it, or a protobuf message in it, has a field that is secret by its name or by <c>debug_redact</c>.</summary>
    public bool DeclaresSecrets { get; }

    public static MessageLayout Of(object message) => Known.GetOrAdd(message.GetType(), static (_, first) => Read(first), message);

    public static bool IsRedacted(FieldDescriptor field) => field.GetOptions()?.DebugRedact == true;

    private static MessageLayout Read(object message)
    {
        if (message is IMessage { Descriptor: var type })
        {
            var fields = type.Fields.InFieldNumberOrder()
                .Where(field => IsSecret(field) || field.FieldType is FieldType.String or FieldType.Bytes or FieldType.Message);
            return new(
                fields.Select(field => new Field(owner => field.Accessor.GetValue((IMessage)owner), IsSecret(field))), Declares(type, []));
        }

        List<Field> all = [.. FieldsOf(message.GetType())];
        return new(all, all.Exists(field => field.IsSecret));
    }

    private static bool IsSecret(FieldDescriptor field) =>
        field.FieldType is not (FieldType.Bool or FieldType.Enum)
        && (IsRedacted(field) || IsSecret(field.Name, isNumber: field.FieldType is not (FieldType.String or FieldType.Bytes)));

    private static bool IsSecret(string name, bool isNumber) => SecretNames.IsSecret(name) && !(isNumber && SecretNames.IsAmount(name));

    private static bool Declares(MessageDescriptor type, HashSet<MessageDescriptor> seen) => seen.Add(type) && type.Fields
        .InFieldNumberOrder().Any(field => IsSecret(field) || (field.FieldType == FieldType.Message && Declares(field.MessageType, seen)));

    // Public fields and those behind automatic properties, which are named "<Name>...". Reading them runs none of the user's code.
    private static IEnumerable<Field> FieldsOf(Type? type)
    {
        const BindingFlags Own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
        for (; type is not null; type = type.BaseType)
        {
            foreach (var field in type.GetFields(Own).Where(field => field.IsPublic || field.Name.StartsWith('<')))
            {
                var name = field.Name.TrimStart('<').Split('>')[0];
                var written = type.GetProperty(name, Own)?.GetCustomAttribute<JsonPropertyNameAttribute>()?.Name ?? name;
                var isSecret = IsSecret(name, field.FieldType.IsValueType) || IsSecret(written, field.FieldType.IsValueType);
                if (isSecret || !(field.FieldType.IsPrimitive || field.FieldType.IsEnum))
                {
                    yield return new Field(field.GetValue, isSecret);
                }
            }
        }
    }

    internal readonly record struct Field(Func<object, object?> Read, bool IsSecret);
}
