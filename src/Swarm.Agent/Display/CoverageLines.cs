using Swarm.Results;

namespace Swarm.Agent.Display;

/// <summary>What a run's moves and properties covered.</summary>
internal static class CoverageLines
{
    public static IEnumerable<Line> Moves(RunResult result, int width)
    {
        var nameWidth = result.Moves.Select(move => move.Name.Length).DefaultIfEmpty().Max();
        var lines = result.Moves.SelectMany(move => Line.Wrap(
            move.Outcomes.Count == 0 ? "never ran" : string.Join(
                ", ", move.Outcomes.OrderByDescending(one => one.Value).Select(one => $"{Figures.Count(one.Value)} {one.Key}")),
            width,
            $" {move.Name.PadRight(Math.Min(nameWidth, width / 2))}  ",
            move.Outcomes.Count == 0 ? Tone.Warning : move.Outcomes.ContainsKey("failed") ? Tone.Bad : Tone.Plain));
        return result.Moves.Count == 0 ? [] : lines.Prepend(new Line("Moves", Tone.Heading));
    }

    public static IEnumerable<Line> Properties(RunResult result, int width)
    {
        var table = new TextTable("Properties", "checked", "held");
        foreach (var (_, kind, name, checks, held) in result.Properties)
        {
            var tone = kind != PropertyKind.Sometimes && held < checks ? Tone.Bad : held == 0 ? Tone.Warning : Tone.Plain;
            table.Add(tone, [$" {kind} {name}", Figures.Count(checks), Figures.Count(held)]);
        }

        return result.Properties.Count == 0 ? [] : table.Render(width);
    }
}
