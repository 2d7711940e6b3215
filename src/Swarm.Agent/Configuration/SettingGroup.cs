namespace Swarm.Agent.Configuration;

/// <summary>Settings that help shows under one heading.</summary>
internal sealed record SettingGroup(string Title, IReadOnlyList<Setting> Settings)
{
    /// <summary>Every setting of a run in this app.</summary>
    public static IReadOnlyList<SettingGroup> OfRun(SwarmApp app) =>
    [
        LoadSettings.Group,
        PlanSettings.Group,
        TransportSettings.Group,
        RunSettings.Group,
        new("Reports and more", [.. app.Plugins.SelectMany(plugin => plugin.Settings)]),
    ];

    public static IEnumerable<Setting> AllOfRun(SwarmApp app) => OfRun(app).SelectMany(group => group.Settings);
}
