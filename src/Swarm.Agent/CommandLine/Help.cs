using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;

namespace Swarm.Agent.CommandLine;

/// <summary>The text of <c>--help</c>.</summary>
internal static class Help
{
    private const int VerbColumn = 15;
    private const int FlagColumn = 30;

    public static IEnumerable<Line> OfApp(AppDefinition app, int width) =>
    [
        new("Swarm tests a game backend with swarms of bots."),
        .. Section("Verbs", Verb.Listed(app).SelectMany(verb => Entry(verb.Name, verb.Description, VerbColumn, width))),
        .. Section("Examples", Verb.Listed(app).Select(verb => new Line("  " + verb.Examples[0]))),
        Line.Blank,
        new("VERB --help shows a verb's flags."),
        new("Exit codes: 0 passed, 1 failed, 2 refused, 3 invalid, 130 interrupted."),
    ];

    public static IEnumerable<Line> OfVerb(AppDefinition app, Verb verb, int width)
    {
        var groups = verb.FlagGroups(app).Where(group => group.Settings.Count > 0).ToList();
        string?[] usage = [verb.Name, verb.Arguments?.Usage, groups.Count > 0 ? "[flags]" : null];
        const string Sources = "--max-errors is also the variable SWARM_MAX_ERRORS and the key maxErrors of swarm.json, and so on. " +
            "Flags beat variables, which beat the file. Defaults are in brackets, and a flag marked ... may be repeated.";
        return
        [
            new(string.Join(' ', usage.OfType<string>()), Tone.Heading),
            .. Prose(verb.Description, width),
            .. verb.Arguments is { } arguments ? Prose($"{arguments.Usage}: {arguments.Description}", width) : [],
            .. groups.SelectMany(group =>
                Section(
                    group.Title, group.Settings.SelectMany(setting => Entry(Spelling(setting), setting.Description, FlagColumn, width)))),
            .. verb.RunsScenarios ? Prose(Sources, width).Prepend(Line.Blank) : [],
            .. Section("Examples", verb.Examples.Select(example => new Line("  " + example))),
        ];
    }

    private static string Spelling(Setting setting)
    {
        var value = setting.ValueName.Length == 0 ? "" : setting.Implied is null ? " " + setting.ValueName : $" [{setting.ValueName}]";
        return string.Join(", ", setting.Aliases.Append(setting.Flag)) + value + (setting.Shape == SettingShape.One ? "" : "...");
    }

    private static IEnumerable<Line> Section(string title, IEnumerable<Line> lines) => [Line.Blank, new(title, Tone.Heading), .. lines];

    private static IEnumerable<Line> Prose(string text, int width, string prefix = "  ") => Line.Wrap(text, width, prefix);

    private static IEnumerable<Line> Entry(string name, string description, int column, int width) => name.Length + 3 < column
        ? Prose(description, width, $"  {name}".PadRight(column))
        : Prose(description, width, new string(' ', column)).Prepend(new Line("  " + name));
}
