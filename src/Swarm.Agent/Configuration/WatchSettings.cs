using System.Text.RegularExpressions;
using Swarm.Agent.Redaction;

namespace Swarm.Agent.Configuration;

/// <summary>Which metrics endpoints a run scrapes, and which of their metrics it charts beside the usual ones.</summary>
internal static partial class WatchSettings
{
    public static readonly Setting<Uri> Endpoints =
        new("watch", "NAME=URL", "Scrape this Prometheus endpoint each second, for the gauges NAME cpu, NAME memory and more.", ParseUrl)
        { Shape = SettingShape.Map, SplitEntry = entry => Split(entry) };

    public static readonly Setting<string> Metrics =
        Setting.Text("watch-metric", "GAUGE", "Also chart this metric of a watched endpoint, such as \"api queue_length\".") with
        { Shape = SettingShape.List, Key = "watchMetrics" };

    [GeneratedRegex(@"\A[\w.-]{1,40}\z")]
    public static partial Regex Name();

    // An entry with no name is kept, and refused later: the usual message would quote its credentials.
    private static (string Key, string Text) Split(string entry) =>
        Setting.SplitAt(entry, '=') is var (name, url) && Name().IsMatch(name) ? (name, url) : ("", entry);

    private static Uri ParseUrl(string text) => Uri.TryCreate(text, UriKind.Absolute, out var url) && url.Scheme is "http" or "https"
        ? url
        : throw new FormatException(
            $"\"{UrlSecrets.Hide(text)}\" is not an http or https URL. Write it like --watch api=http://localhost:9100/metrics.");
}
