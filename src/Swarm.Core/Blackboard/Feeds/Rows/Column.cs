using System.Text.Json;
using System.Text.Json.Serialization.Metadata;
using Swarm.Abstractions;

namespace Swarm.Core.Blackboard;

/// <summary>One property of a row type. It turns the text of its cells into the JSON that the property is read from.</summary>
internal sealed class Column
{
    private readonly Type _type;
    private readonly Notation? _notation;

    public Column(int index, JsonPropertyInfo property)
    {
        (Index, Name) = (index, property.Name);
        IsNeeded = property.IsRequired
            || (property.AssociatedParameter is { } given ? !given.HasDefaultValue && !given.IsNullable : !property.IsSetNullable);
        _type = Nullable.GetUnderlyingType(property.PropertyType) ?? property.PropertyType;
        _notation = IsWhole || IsFraction ? new NumberNotation(IsWhole)
            : _type == typeof(DateOnly) || HasTime ? new DateNotation(HasTime)
            : null;
    }

    public int Index { get; }

    public string Name { get; }

    /// <summary>Whether every row must give it.</summary>
    public bool IsNeeded { get; }

    private bool IsWhole => Type.GetTypeCode(_type) is >= TypeCode.SByte and <= TypeCode.UInt64;

    private bool IsFraction => Type.GetTypeCode(_type) is >= TypeCode.Single and <= TypeCode.Decimal;

    private bool HasTime => _type == typeof(DateTime) || _type == typeof(DateTimeOffset);

    private string Example => _type switch
    {
        { IsEnum: true } => $"one of {string.Join(", ", Enum.GetNames(_type))}",
        _ when _type == typeof(bool) => "true or false",
        _ when IsWhole => $"a whole number that fits {_type.Name}, in digits alone, like 1200",
        _ when IsFraction => "a number like 1200.5",
        _ when _type == typeof(DateOnly) => "a date like 2030-01-31",
        _ when HasTime => "a time like 2030-01-31T18:30:00Z",
        _ => $"a {_type.Name} as JSON spells it",
    };

    /// <summary>Adds the value to a row, unless it is empty, which is no value.</summary>
    public void AddTo(List<Cell> row, string text, bool isJson = false)
    {
        if ((_type == typeof(string) ? text : text.Trim()) is { Length: > 0 } value)
        {
            row.Add(new Cell(Index, value, isJson));
        }
    }

    public void Learn(Cell cell)
    {
        if (!cell.IsJson)
        {
            _notation?.Learn(cell.Text);
        }
    }

    /// <returns>Null, or why the cell cannot be read.</returns>
    public string? Write(Cell cell, Utf8JsonWriter row)
    {
        var text = cell.Text;
        row.WritePropertyName(Name);
        if (cell.IsJson && (_type != typeof(string) || text is ['[' or '{', ..]))
        {
            // As data tools write a column of whole numbers that has a gap.
            row.WriteRawValue(IsWhole && text is [.., '.', '0'] ? text.AsSpan()[..^2] : text, skipInputValidation: true);
        }
        else if (_type == typeof(bool) && ReadFlag(text) is { } flag)
        {
            row.WriteBooleanValue(flag);
        }
        else if ((_notation is null ? text : _notation.Read(text)) is { } plain)
        {
            row.WriteStringValue(plain);
        }
        else
        {
            return Refuse(text, $", {_notation!.Doubt}, and the column's other values do not settle it");
        }

        return null;
    }

    public string Refuse(string text, string why = "") => $"{Name} is \"{BoundedText.Cut(text, 60)}\"{why}. Write {Example}.";

    private static bool? ReadFlag(string text) =>
        text.ToUpperInvariant() switch { "TRUE" or "YES" or "1" => true, "FALSE" or "NO" or "0" => false, _ => null };
}
