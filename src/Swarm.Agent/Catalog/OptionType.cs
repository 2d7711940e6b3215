using System.Collections;
using System.ComponentModel;
using System.Globalization;
using System.Text.Json;
using Swarm.Agent.Configuration;
using Swarm.Results;

namespace Swarm.Agent.Catalog;

/// <summary>How a scenario option's text becomes its value, the same in every locale.</summary>
/// <param name="Name">What <c>list</c> calls the type.</param>
/// <param name="Parse">Throws a <see cref="FormatException"/> that quotes the text.</param>
internal sealed record OptionType(string Name, Func<string, object?> Parse)
{
    private const string Number = "number";
    private const string WholeNumber = "whole number";

    /// <summary>The text, and each item of it if it is a list.</summary>
    public IEnumerable<string> PartsOf(string text)
    {
        try
        {
            return Parse(text) is IList items ? [text, .. items.OfType<object>().Select(Format)] : [text];
        }
        catch (FormatException)
        {
            return [text];
        }
    }

    /// <summary>Null for a type that cannot be read from text.</summary>
    public static OptionType? Of(Type declared)
    {
        var type = Nullable.GetUnderlyingType(declared) ?? declared;
        return type == typeof(string) ? new("text", text => text)
            : type == typeof(bool) ? new("true or false", text => Setting.ParseSwitch(text))
            : type == typeof(TimeSpan) ? new("duration", text => Quantities.ParseDuration(text))
            : type.IsEnum ? OfEnum(type)
            : ItemOf(type) is { } item ? OfList(type, item)
            : Type.GetTypeCode(type) switch
            {
                >= TypeCode.SByte and <= TypeCode.UInt64 => Converted(type, WholeNumber),
                >= TypeCode.Single and <= TypeCode.Decimal => Converted(type, Number),
                _ => TypeDescriptor.GetConverter(type).CanConvertFrom(typeof(string)) ? Converted(type, type.Name) : null,
            };
    }

    public static string Format(object value) => value switch
    {
        string text => text,
        bool flag => flag ? "true" : "false",
        TimeSpan time => Figures.Duration(time),
        IEnumerable items => string.Join(',', items.OfType<object>().Select(Format)),
        _ => Convert.ToString(value, CultureInfo.InvariantCulture) ?? "",
    };

    private static OptionType OfEnum(Type type)
    {
        var names = Enum.GetNames(type);
        var isFlags = type.IsDefined(typeof(FlagsAttribute), inherit: false);
        return new(string.Join(isFlags ? ", " : " or ", names), text =>
            (isFlags ? text.Split(',') : [text]).All(part => names.Contains(part.Trim(), StringComparer.OrdinalIgnoreCase))
                ? Enum.Parse(type, text, ignoreCase: true)
                : throw new FormatException($"\"{text}\" is not one of {string.Join(", ", names)}."));
    }

    private static Type? ItemOf(Type type) => type.IsSZArray ? type.GetElementType()
        : type.GenericTypeArguments is [var item] && type.IsAssignableFrom(typeof(List<>).MakeGenericType(item)) ? item
        : null;

    private static OptionType? OfList(Type type, Type itemType) => Of(itemType) is not { } item ? null : new($"list of {item.Name}", text =>
    {
        var texts = ItemsIn(text);
        var items = Array.CreateInstance(itemType, texts.Length);
        for (var i = 0; i < texts.Length; i++)
        {
            items.SetValue(item.Parse(texts[i]), i);
        }

        return type.IsArray ? items : Activator.CreateInstance(typeof(List<>).MakeGenericType(itemType), [items]);
    });

    private static string[] ItemsIn(string text)
    {
        try
        {
            return text.StartsWith('[') ? [.. JsonElement.Parse(text).EnumerateArray().Select(JsonValues.TextOf)]
                : text.Split(',', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries);
        }
        catch (JsonException)
        {
            throw new FormatException($"\"{text}\" is not a list. Write it like a,b,c or [\"a\", \"b\"].");
        }
    }

    private static OptionType Converted(Type type, string name) => new(name, text =>
    {
        try
        {
            // Programs that write JSON turn 5 into 5.0.
            var digits = name == WholeNumber && text.EndsWith(".0", StringComparison.Ordinal) ? text[..^2] : text;
            var value = TypeDescriptor.GetConverter(type).ConvertFromInvariantString(digits);
            return value is double.NaN or float.NaN ? throw new FormatException() : value;
        }
        catch (Exception error) when (error is ArgumentException or FormatException or NotSupportedException)
        {
            var cure = name switch
            {
                Number => " Write it like 1000 or 0.5.",
                WholeNumber => $" Write digits only, within the range of {type.Name}.",
                _ => "",
            };
            throw new FormatException($"\"{text}\" is not a valid {name}.{cure}");
        }
    });
}
