using System.Globalization;
using Swarm.Agent.Configuration;
using Swarm.Results;

namespace Swarm.Agent.Faults;

/// <summary>The flags that give bots a bad network.</summary>
internal static class FaultSettings
{
    public static readonly Setting<TimeSpan?> Latency = Delay("latency", "Fault: add this much to every round trip.");

    public static readonly Setting<TimeSpan?> Jitter = Delay("jitter", "Fault: add a random time of up to this much to every round trip.");

    public static readonly Setting<long?> Bandwidth = Speed("bandwidth", "Fault: cap a bot's bandwidth in each direction, such as 64kB/s.");

    public static readonly Setting<long?> SlowReader = Speed("slow-reader", "Fault: read no faster than this, so that pushes pile up.");

    public static readonly Setting<double?> Loss =
        OfDatagrams("loss", "Fault: lose this share of datagrams in each direction, such as 5%.");

    public static readonly Setting<double?> LossBurst =
        new("loss-burst", "N", "Fault: lose datagrams in runs of this mean length, and the same share in all.", text => ParseBurst(text));

    public static readonly Setting<double?> Duplicates = OfDatagrams("duplicate", "Fault: deliver this share of datagrams twice.");

    public static readonly Setting<double?> Reordering =
        OfDatagrams("reorder", "Fault: let the next datagram overtake this share of them; at most 50%.", BotNetwork.MaxReordering);

    public static readonly Setting<NetworkProfile> Profile = new(
        "network", "NAME", $"Fault: the latency, jitter and loss of a kind of network: {NetworkProfile.Names}.", NetworkProfile.Parse);

    public static readonly Setting<TimeSpan?> BlackHoleAfter =
        Setting.Duration("black-hole-after", "Fault: this long after a bot is spawned, its network goes silent for good.");

    public static readonly Setting<TimeSpan?> DropAfter =
        Setting.Duration("drop-after", "Fault: this long after a bot is spawned, its connections are cut.");

    public static readonly Setting<double?> Share =
        new("faulty-bots", "PERCENT", "The share of bots that get the faults, such as 10%. The default is all.", text => ParseShare(text));

    public static readonly Setting<MessageDelay> Delays = new(
        "delay", "BOT:KIND:NAME=TIME", "Fault: delay one request, reply or push of every bot of that name.",
        MessageDelay.Parse)
    {
        Shape = SettingShape.List,
        Key = "delays",
    };

    public static readonly Setting<MessageHold> Holds = new(
        "hold", "\"MESSAGE until EVENT\"", "Fault: hold one message until another has entered the network, as hunt prints it.",
        MessageHold.Parse)
    {
        Shape = SettingShape.List,
        Key = "holds",
    };

    /// <summary>The faults that <see cref="Share"/> applies to.</summary>
    public static readonly IReadOnlyList<Setting> Shared =
        [Profile, Latency, Jitter, Bandwidth, SlowReader, Loss, LossBurst, Duplicates, Reordering, BlackHoleAfter, DropAfter];

    public static readonly IReadOnlyList<Setting> All = [.. Shared, Share, Delays, Holds];

    /// <exception cref="FormatException">The text is no duration, or is longer than a network takes.</exception>
    public static TimeSpan ParseDelay(string text) => Quantities.ParseDuration(text) is var delay && delay <= TimeSpan.FromHours(1)
        ? delay
        : throw new FormatException($"\"{text}\" is longer than the limit of 1h.");

    private static Setting<TimeSpan?> Delay(string name, string description) => new(name, "TIME", description, text => ParseDelay(text));

    private static Setting<long?> Speed(string name, string description) => new(name, "SIZE/s", description, text =>
        !text.TrimEnd().EndsWith("/s", StringComparison.OrdinalIgnoreCase)
            ? throw new FormatException($"\"{text}\" is not a speed. Write it like 500B/s, 64kB/s or 1MiB/s.")
            : Quantities.ParseBytes(text.TrimEnd()[..^2]) is >= 1 and <= 1e15 and var bytes ? (long)bytes
            : throw new FormatException($"\"{text}\" is out of range. Write from 1B/s to 1000000GB/s."));

    private static Setting<double?> OfDatagrams(string name, string description, double most = 1) =>
        new(name, "PERCENT", description, text => ParseShare(text, most));

    private static double ParseBurst(string text) =>
        double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out var length)
        && length is >= 1 and <= BotNetwork.MaxLossBurst
            ? length
            : throw new FormatException($"\"{text}\" is not the length of a burst. Write from 1 to 1000 datagrams, like 5.");

    private static double ParseShare(string text, double most = 1) =>
        text.TrimEnd() is [.. var number, '%']
        && double.TryParse(number, NumberStyles.Float, CultureInfo.InvariantCulture, out var percent)
        && percent >= 0 && percent <= most * 100
            ? percent / 100
            : throw new FormatException($"\"{text}\" is not a share. Write from 0% to {(int)(most * 100)}%, like 10% or 0.5%.");
}
