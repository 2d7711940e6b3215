using System.Globalization;
using Microsoft.Extensions.Logging;
using Swarm.Results;

namespace Swarm.Agent.Configuration;

/// <summary>The settings that say where a run's configuration comes from and where its output goes.</summary>
internal static class GeneralSettings
{
    private const int MaxShards = 10_000;

    public static readonly Setting<string> Config =
        Setting.Path("config", "FILE", "The configuration file (swarm.json in the working directory, or else beside the program).");

    public static readonly Setting<string> Env = Setting.Text("env", "NAME", "Apply this block of the file's \"environments\".");

    public static readonly Setting<string> Out =
        Setting.Path("out", "DIR", "The result folder (a new one under swarm-results).") with { IsTransient = true };

    public static readonly Setting<Shard?> Shard =
        new("shard", "K/N", "Make only the K-th of N parts of the load, for agents that are started by hand.", text => ParseShard(text))
        { IsTransient = true };

    public static readonly Setting<LogLevel?> Log =
        new("log-level", "LEVEL", "trace, debug, information (the default), warning, error or none.", text => ParseLevel(text))
        { IsTransient = true };

    public static readonly Setting<string> Label =
        Setting.Text("label", "TEXT", "What a trend calls this run (its folder's name).") with { IsTransient = true };

    public static readonly SettingGroup Group = new("Configuration and output", [Config, Env, Out, Label, Shard, Log]);

    /// <summary>These pick the file or belong to one process, so the file cannot hold them.</summary>
    public static readonly IReadOnlyList<Setting> NotInFile = [Config, Env, Out, Label, Shard];

    private static Shard ParseShard(string text) =>
        text.Split('/') is [var first, var second]
        && int.TryParse(first, NumberStyles.Integer, CultureInfo.InvariantCulture, out var number)
        && int.TryParse(second, NumberStyles.Integer, CultureInfo.InvariantCulture, out var count)
        && number >= 1 && number <= count && count <= MaxShards
            ? new Shard(number - 1, count)
            : throw new FormatException($"\"{text}\" is not a shard. Write 1/4 to 4/4 for four agents, with at most {MaxShards}.");

    private static LogLevel ParseLevel(string text) => text.Trim().ToUpperInvariant() switch
    {
        "TRACE" => LogLevel.Trace,
        "DEBUG" => LogLevel.Debug,
        "INFORMATION" or "INFO" => LogLevel.Information,
        "WARNING" or "WARN" => LogLevel.Warning,
        "ERROR" => LogLevel.Error,
        "CRITICAL" => LogLevel.Critical,
        "NONE" => LogLevel.None,
        _ => throw new FormatException($"\"{text}\" is not a level. Write trace, debug, information, warning, error or none."),
    };
}
