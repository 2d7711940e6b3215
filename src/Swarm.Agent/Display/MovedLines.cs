using Swarm.Results;

namespace Swarm.Agent.Display;

/// <summary>What moved in the watched backend when the first limit broke. The report has it for every limit.</summary>
internal static class MovedLines
{
    public static IEnumerable<Line> Of(RunResult result, int width)
    {
        if (result.Thresholds.Where(one => one.Moved is not null).MinBy(one => one.Moved!.AtSeconds) is not { Moved: { } moved } first)
        {
            return [];
        }

        var table = new TextTable(" Series", "before", "then");
        foreach (var (source, series, unit, before, after) in moved.Series)
        {
            table.Add(Tone.Plain, $" {source} {series}", Figures.InUnit(before, unit), Figures.InUnit(after, unit));
        }

        var heading = $"What moved when \"{first.Expression}\" broke, at {Figures.Seconds(moved.AtSeconds)} (leads, not causes)";
        return [.. Line.Wrap(heading, width, tone: Tone.Heading), .. table.Render(width)];
    }
}
