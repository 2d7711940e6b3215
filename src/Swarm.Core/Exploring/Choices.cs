using System.Collections;
using System.Globalization;
using Swarm.Results;

namespace Swarm.Core.Exploring;

/// <summary>What one argument can be at this moment, and how a script names each of those.</summary>
internal sealed class Choices
{
    private const int MaxItems = 10_000;

    private readonly NumberRange? _range;
    private readonly IList _items;
    private readonly Cast _cast;

    public Choices(IEnumerable list, Cast cast)
    {
        _cast = cast;
        _range = list as NumberRange;
        _items = _range is not null ? Array.Empty<object>() : list as IList ?? list.Cast<object?>().Take(MaxItems).ToList();
    }

    public long Count => _range?.Count ?? _items.Count;

    public object? At(long rank) => _range is null ? _items[(int)rank] : (int)(_range.Lowest + rank);

    public long Draw(Random random) => _range?.Draw(random) ?? random.Next(_items.Count);

    // Other values go by their place: a number or a text may be an id, which is another the next time.
    public MoveArgument Describe(long rank) => At(rank) switch
    {
        BotClientBase bot when _cast.PartOf(bot) is var (key, label) => new(key, rank, label, IsBot: true),
        var value when _range is not null || value is Enum or bool => new(Text(value), rank),
        var value when value is string or IFormattable => MoveArgument.At(rank) with { Label = Text(value) },
        _ => MoveArgument.At(rank),
    };

    /// <summary>The rank of the choice with that key or place; -1 if there is none.</summary>
    public long Find(string key)
    {
        var rank = key.StartsWith('#') && long.TryParse(key.AsSpan(1), CultureInfo.InvariantCulture, out var place) ? place - 1
            : _range is null ? Enumerable.Range(0, _items.Count).FirstOrDefault(index => Describe(index).Key == key, -1)
            : int.TryParse(key, CultureInfo.InvariantCulture, out var number) ? number - _range.Lowest
            : -1;
        return rank >= 0 && rank < Count ? rank : -1;
    }

    /// <summary>Whether the key names nothing that the list could ever have, rather than something that it lacks just now.</summary>
    public bool IsUnknown(string key) => !key.StartsWith('#') && At(0) switch
    {
        BotClientBase => !_cast.Has(key),
        Enum value => !Enum.TryParse(value.GetType(), key, out _),
        bool => key != bool.TrueString && key != bool.FalseString,
        null => false,
        _ => _range is null || !int.TryParse(key, CultureInfo.InvariantCulture, out _),
    };

    private static string Text(object? value) => Convert.ToString(value, CultureInfo.InvariantCulture) ?? "";
}
