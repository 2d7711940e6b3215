using Swarm.Agent.Configuration;

namespace Swarm.Agent.Verbs.Repro;

/// <summary>How long <c>hunt</c> and <c>explore</c> take.</summary>
internal static class SearchTime
{
    public static readonly Setting<TimeSpan?> Limit =
        Setting.Duration("time-limit", "How long to search (30s). Shrinking what was found takes more time.");

    private static readonly TimeSpan MinShrinking = TimeSpan.FromSeconds(10);

    public static TimeSpan Of(SettingValues settings) => settings.Get(Limit) ?? TimeSpan.FromSeconds(30);

    /// <summary>What each step of shrinking gets, after a search with that limit.</summary>
    public static TimeSpan ToShrink(TimeSpan limit) => limit / 2 > MinShrinking ? limit / 2 : MinShrinking;
}
