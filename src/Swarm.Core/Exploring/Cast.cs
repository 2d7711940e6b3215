using System.Globalization;
using Swarm.Bots.Hosting;

namespace Swarm.Core.Exploring;

/// <summary>
/// Gives each bot of one iteration the key that a script knows it by. That is mostly its name. But bots may share a name, and a name
/// that comes from a counter or a feed is another in each iteration. Such bots go by the order in which they were spawned.
/// </summary>
internal sealed class Cast
{
    private readonly BotHost _host;
    private readonly IReadOnlyList<string> _scripted;
    private readonly Dictionary<BotRuntime, (string Key, string? Label)> _parts = [];
    private readonly Dictionary<string, int> _namesakes = [];

    /// <param name="host">Has the bots.</param>
    /// <param name="scripted">The <see cref="Keys"/> of the iteration whose moves are to be played again, if any.</param>
    public Cast(BotHost host, IReadOnlyList<string> scripted)
    {
        (_host, _scripted) = (host, scripted);
        Admit();
    }

    /// <summary>In the order of spawning. Any thread may read it.</summary>
    public string[] Keys { get; private set; } = [];

    /// <summary>The bot's key, and its name if the key is not made of that.</summary>
    public (string Key, string? Label) PartOf(BotClientBase bot)
    {
        if (!_parts.ContainsKey(bot.Runtime))
        {
            Admit();
        }

        return _parts.GetValueOrDefault(bot.Runtime, (bot.Name, null));
    }

    public bool Has(string key)
    {
        Admit();
        return Keys.Contains(key);
    }

    private void Admit()
    {
        var newcomers = Array.FindAll(_host.Bots(), bot => !_parts.ContainsKey(bot));
        var keys = Array.ConvertAll(newcomers, bot => OwnKey(bot.Context.Name));
        HashSet<string> taken = [.. Keys, .. keys];
        foreach (var (index, bot) in newcomers.Index())
        {
            var part = _scripted.ElementAtOrDefault(Keys.Length + index);
            _parts[bot] = part is null || _scripted.Contains(keys[index]) || !taken.Add(part) ? (keys[index], null) : (part, keys[index]);
        }

        Keys = [.. Keys, .. newcomers.Select(bot => _parts[bot].Key)];
    }

    private string OwnKey(string name) => (_namesakes[name] = _namesakes.GetValueOrDefault(name) + 1) is > 1 and var number
        ? string.Create(CultureInfo.InvariantCulture, $"{name}#{number}")
        : name;
}
