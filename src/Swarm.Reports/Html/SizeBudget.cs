using System.Text.Json;

namespace Swarm.Reports.Html;

/// <summary>Admits items for as long as their JSON fits in a number of bytes, and counts the rest.</summary>
internal sealed class SizeBudget(long bytes, JsonSerializerOptions json)
{
    private long _left = bytes;

    public int Refused { get; private set; }

    public bool Admits<T>(T item)
    {
        if (_left >= 0)
        {
            _left -= JsonSerializer.SerializeToUtf8Bytes(item, json).Length;
        }

        Refused += _left < 0 ? 1 : 0;
        return _left >= 0;
    }
}
