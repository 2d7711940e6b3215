namespace Swarm.Agent.Configuration;

/// <summary>What one source set.</summary>
/// <param name="Values">Each has been checked alone.</param>
/// <param name="NameOf">What a setting is called there, for messages.</param>
internal sealed record Layer(SettingValues Values, Func<Setting, string> NameOf)
{
    /// <summary>The one scenario that it is about; null if it is about the whole run.</summary>
    public string? Scenario { get; init; }

    /// <summary>Whether it was written for this very command, as flags and variables are, rather than for any run.</summary>
    public bool IsOfCommand { get; init; }

    public bool AppliesTo(string? scenario) => Scenario is null || Scenario.Equals(scenario, StringComparison.OrdinalIgnoreCase);

    /// <summary>Merges layers that come weakest first.</summary>
    public static SettingValues Merge(IEnumerable<Layer> layers) =>
        layers.Aggregate(SettingValues.Empty, (weaker, layer) => weaker.Under(layer.Values));
}
