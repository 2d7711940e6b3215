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

    public static readonly Setting<TimeSpan?> BlackHoleAfter =
        Setting.Duration("black-hole-after", "Fault: this long after a bot is spawned, its network goes silent for good.");

    public static readonly Setting<TimeSpan?> DropAfter =
        Setting.Duration("drop-after", "Fault: this long after a bot is spawned, its connections are cut.");

    public static readonly Setting<double?> Share =
        new("faulty-bots", "PERCENT", "The share of bots that get the faults, such as 10%. The default is all.", text => ParseShare(text));

    public static readonly Setting<MessageDelay> Delays = new(
        "delay", "BOT:KIND:NAME=TIME", "Fault: delay one request, reply or push of every bot of that name, as hunt prints it.",
        MessageDelay.Parse)
    {
        Shape = SettingShape.List,
        Key = "delays",
    };

    /// <summary>The faults that <see cref="Share"/> applies to.</summary>
    public static readonly IReadOnlyList<Setting> Shared = [Latency, Jitter, Bandwidth, SlowReader, BlackHoleAfter, DropAfter];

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

    private static double ParseShare(string text) =>
        text.TrimEnd() is [.. var number, '%']
        && double.TryParse(number, NumberStyles.Float, CultureInfo.InvariantCulture, out var percent)
        && percent is >= 0 and <= 100
            ? percent / 100
            : throw new FormatException($"\"{text}\" is not a share. Write from 0% to 100%, like 10% or 0.5%.");
}
