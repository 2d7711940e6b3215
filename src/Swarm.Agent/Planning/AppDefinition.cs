using System.Collections.Immutable;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;

namespace Swarm.Agent.Planning;

/// <summary>What the user has put into a <c>SwarmApp</c>. It never changes, so commands on several threads can share it.</summary>
internal sealed record AppDefinition
{
    public ImmutableList<Type> ScenarioTypes { get; init; } = [];

    public ImmutableSortedDictionary<string, ILoadShape> LoadShapes { get; init; } =
        ImmutableSortedDictionary.Create<string, ILoadShape>(StringComparer.OrdinalIgnoreCase);

    /// <summary>The user's <c>ConfigureServices</c> callbacks.</summary>
    public ImmutableList<Action<IServiceCollection>> Registrations { get; init; } = [];

    /// <summary>In the order in which help shows them and runs call them.</summary>
    public ImmutableList<IFeature> Features { get; init; } = [];

    public Func<IReadOnlyDictionary<string, string>, CancellationToken, Task<LocalBackend>>? StartLocalBackend { get; init; }

    /// <summary>Every setting of a run in this app, as help groups them.</summary>
    public IReadOnlyList<SettingGroup> SettingGroups =>
    [
        LoadSettings.Group,
        PlanSettings.Group,
        TransportSettings.Group,
        GeneralSettings.Group,
        new("Reports and more", [.. All<ISettingsFeature>().SelectMany(feature => feature.Settings)]),
    ];

    public IEnumerable<Setting> Settings => SettingGroups.SelectMany(group => group.Settings);

    /// <summary>The features that play a role.</summary>
    public IEnumerable<TRole> All<TRole>()
        where TRole : IFeature => Features.OfType<TRole>();

    /// <summary>The feature that is to host the request's instances in other processes; null if this process hosts them.</summary>
    public ISettingsFeature? LauncherOf(RunRequest request) => All<ISettingsFeature>()
        .FirstOrDefault(feature => feature.Settings.Any(setting => setting.LaunchesAgents && request.Settings.Has(setting)));

    /// <summary>How many processes of this machine are to host the request's instances; null if those are on other machines.</summary>
    public int? ProcessesHere(RunRequest request) =>
        LauncherOf(request) is { } launcher ? (launcher as ILocalLauncher)?.ProcessesHere(request) : 1;

    public bool StartsBackend(TransportOptions transport) => StartLocalBackend is not null && !TransportSettings.TargetsOf(transport).Any();
}
