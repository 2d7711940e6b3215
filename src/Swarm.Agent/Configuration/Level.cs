namespace Swarm.Agent.Configuration;

/// <summary>An amount of load as typed: <c>50/s</c> is a rate, and <c>50</c> a number of instances.</summary>
internal sealed record Level(double Value, bool IsRate)
{
    public static Level Parse(string text, bool allowZero) => text.Contains('/', StringComparison.Ordinal)
        ? new Level(LoadSettings.ParseRate(text, allowZero), IsRate: true)
        : new Level(Setting.ParseWhole(text, allowZero ? 0 : 1, LoadSettings.MaxInstances), IsRate: false);

    public static Level Parse(string text) => Parse(text, allowZero: false);
}
