using Swarm.Agent.Configuration;

namespace Swarm.Agent.Steering;

/// <summary>The flags of <c>steer</c>. They also read what is typed into the live page.</summary>
internal static class SteeringSettings
{
    public const int LongestNote = 200;

    public static readonly Setting<double?> Rate = new(
        "rate", "RATE", "Start iterations at this rate from now on, such as 100/s.", text => LoadSettings.ParseRate(text, allowZero: true));

    public static readonly Setting<int?> Instances =
        Setting.Count("instances", "Keep this many instances looping from now on.", 0, LoadSettings.MaxInstances) with
        { Aliases = LoadSettings.Instances.Aliases };

    public static readonly Setting<bool> Hold = Setting.Switch("hold", "Keep the level that a ramp has reached.");

    public static readonly Setting<string> Scenario =
        Setting.Text("scenario", "NAME", "Whose load to change, in a run of scenarios that each have their own.");

    public static readonly Setting<string> Note = new("note", "TEXT", "Put a remark on the timeline.", text => text.Trim() switch
    {
        "" => throw new FormatException("is empty. Write what happened."),
        { Length: > LongestNote } => throw new FormatException($"is longer than {LongestNote} characters. Shorten it."),
        var note => note,
    });

    public static readonly Setting<bool> Stop = Setting.Switch("stop", "End the starts now. The run is judged on what it has done.");
}
