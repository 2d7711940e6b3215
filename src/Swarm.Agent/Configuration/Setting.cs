using System.Globalization;
using Swarm.Results;

namespace Swarm.Agent.Configuration;

/// <summary>
/// One thing that a user can set. The name <c>max-errors</c> gives the flag <c>--max-errors</c>, the key <c>maxErrors</c> in
/// <c>swarm.json</c> and the variable <c>SWARM_MAX_ERRORS</c>.
/// </summary>
/// <param name="Name">In lower case, with hyphens.</param>
/// <param name="ValueName">What help calls the value, such as <c>N</c> or <c>URL</c>.</param>
/// <param name="Description">For help and the JSON schema.</param>
internal abstract record Setting(string Name, string ValueName, string Description)
{
    public const string VariablePrefix = "SWARM_";

    public SettingShape Shape { get; init; }

    public IReadOnlyList<string> Aliases { get; init; } = [];

    /// <summary>The value that the flag stands for when none follows it. Null if it needs one.</summary>
    public string? Implied { get; init; }

    /// <summary>Made absolute when read: against the folder of <c>swarm.json</c> if written there, or else the working directory.</summary>
    public bool IsPath { get; init; }

    /// <summary>Never shown and never stored.</summary>
    public bool IsSecret { get; init; }

    /// <summary>About how one run is watched or hosted rather than what it does, so a rerun of a stored run does not inherit it.</summary>
    public bool IsTransient { get; init; }

    /// <summary>Giving it puts the run's instances into other processes, which the feature that has this setting launches.</summary>
    public bool LaunchesAgents { get; init; }

    /// <summary>The way of launching agents that it belongs to, and is dropped with when a stronger source chooses another.</summary>
    public Setting? PartOf { get; init; }

    /// <summary>Splits a map's entry into key and value; null if it is not written as <see cref="ValueName"/> shows.</summary>
    public Func<string, (string Key, string Text)?> SplitEntry { get; init; } = entry => SplitAt(entry, '=');

    public string Flag => "--" + Name;

    /// <summary>Settings that repeat take a plural here.</summary>
    public string Key { get; init; } = CamelCase(Name);

    public string Variable => VariablePrefix + Name.Replace('-', '_').ToUpperInvariant();

    public static Setting<bool> Switch(string name, string description) =>
        new(name, "", description, ParseSwitch) { Implied = "true" };

    public static Setting<string> Text(string name, string valueName, string description) => new(name, valueName, description, text =>
        string.IsNullOrWhiteSpace(text) ? throw new FormatException("is empty. Give it a value or leave it out.") : text);

    public static Setting<string> Path(string name, string valueName, string description) =>
        Text(name, valueName, description) with { IsPath = true };

    public static Setting<int?> Count(string name, string description, int min = 1, int max = int.MaxValue) =>
        new(name, "N", description, text => (int)ParseWhole(text, min, max));

    public static Setting<long?> LongCount(string name, string description, long min = 1) =>
        new(name, "N", description, text => ParseWhole(text, min, long.MaxValue));

    public static Setting<TimeSpan?> Duration(string name, string description, bool allowZero = false) =>
        new(name, "TIME", description, text => Quantities.ParseDuration(text) is var value && (allowZero || value > TimeSpan.Zero)
            ? value
            : throw new FormatException($"\"{text}\" is no time at all. Write more than 0."));

    public static long ParseWhole(string text, long min, long max)
    {
        if (!long.TryParse(text, NumberStyles.Integer, CultureInfo.InvariantCulture, out var value))
        {
            throw new FormatException($"\"{text}\" is not a whole number. Write digits only, like 1000.");
        }

        return value < min ? throw new FormatException(FormattableString.Invariant($"\"{text}\" is too small. The least is {min}."))
            : value > max ? throw new FormatException(FormattableString.Invariant($"\"{text}\" is too large. The most is {max}."))
            : value;
    }

    public static bool ParseSwitch(string text) => text.Trim().ToUpperInvariant() switch
    {
        "TRUE" or "YES" or "ON" or "1" => true,
        "FALSE" or "NO" or "OFF" or "0" => false,
        _ => throw new FormatException($"\"{text}\" is neither true nor false."),
    };

    public static (string Key, string Text)? SplitAt(string entry, params char[] separators) =>
        entry.IndexOfAny(separators) is > 0 and var at ? (entry[..at].Trim(), entry[(at + 1)..]) : null;

    public static string CamelCase(string name) =>
        string.Concat(name.Split('-').Select((word, index) => index == 0 ? word : char.ToUpperInvariant(word[0]) + word[1..]));

    /// <exception cref="FormatException">The text is no value of this setting.</exception>
    public abstract object? Read(string text);
}

/// <summary>A setting and how its text is read.</summary>
/// <param name="Name">In lower case, with hyphens.</param>
/// <param name="ValueName">What help calls the value.</param>
/// <param name="Description">For help and the JSON schema.</param>
/// <param name="Parse">Throws a <see cref="FormatException"/> whose message reads on from the setting's name.</param>
internal sealed record Setting<T>(string Name, string ValueName, string Description, Func<string, T> Parse)
    : Setting(Name, ValueName, Description)
{
    public override object? Read(string text) => Parse(text);
}

/// <summary>How many values a setting takes.</summary>
internal enum SettingShape
{
    One,

    /// <summary>The flag repeats. A list from a stronger source replaces the whole of a weaker one's.</summary>
    List,

    /// <summary>The flag repeats, as <c>KEY=VALUE</c>. Sources are merged key by key.</summary>
    Map,
}
