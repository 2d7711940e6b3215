using System.Text;
using static System.FormattableString;

namespace Swarm.Reports.Trends;

/// <summary>Draws one figure over the runs, as SVG, from 0 up: a dot for each run, the usual spread as a band, and each step.</summary>
internal sealed class TrendChart(TrendLine line, IReadOnlyList<TrendRun> runs, bool hasRegressed)
{
    private const double Width = 340;
    private const double Left = 66;
    private const double Right = 330;
    private const double Top = 22;
    private const double Bottom = 130;
    private const int LongestName = 20;

    private readonly double _highest = Math.Max(line.Points.Max(point => point.Value), double.Epsilon);
    private readonly double _lowest = Math.Min(line.Points.Min(point => point.Value), 0);
    private readonly Dictionary<TrendRun, int> _places = runs.Index().ToDictionary(run => run.Item, run => run.Index);

    public string Draw()
    {
        var svg = new StringBuilder();
        var newest = line.Points[^1];
        svg.Append(Invariant($"<svg viewBox=\"0 0 {Width} 150\" role=\"img\" aria-label=\"{HtmlText.Of(line.Figure)} over the runs\">"));
        if (line.Usual is { } usual)
        {
            var (high, low) = (Y(usual.Middle + usual.Margin), Y(usual.Middle - usual.Margin));
            svg.Append(
                Invariant($"<rect class=\"usual\" x=\"{Left}\" y=\"{high:0.#}\" width=\"{Right - Left}\" height=\"{low - high:0.#}\"/>"));
        }

        svg.Append(Invariant($"<path class=\"axis\" d=\"M{Left} {Top}V{Bottom}H{Right}\"/>"))
            .Append(Label(Left - 6, Y(_highest) + 4, "end", line.Write(_highest)))
            .Append(Label(Left - 6, Bottom + 4, "end", line.Write(_lowest)))
            .Append(Label(Left, Bottom + 16, "start", Short(runs[0].Name)))
            .Append(Label(Right, Bottom + 16, "end", Short(runs[^1].Name)));
        int[] steps = [.. line.Steps().Select(step => step.At).Concat(hasRegressed ? [line.WorseSince()] : []).Distinct().Order()];
        foreach (var (run, _) in steps.Select(at => line.Points[at]))
        {
            svg.Append(Invariant($"<path class=\"step\" d=\"M{X(run):0.#} {Top - 6}V{Bottom}\"/>"));
        }

        // Names of several steps would run into each other. The page lists them all.
        if (steps is [.., var last] && line.Points[last].Run is var stepped)
        {
            svg.Append(Label(X(stepped), Top - 10, X(stepped) > Width / 2 ? "end" : "start", $"stepped at {Short(stepped.Name)}"));
        }

        var course = string.Join(' ', line.Points.Select(point => Invariant($"{X(point.Run):0.#},{Y(point.Value):0.#}")));
        svg.Append(Invariant($"<polyline points=\"{course}\"/>"));
        foreach (var (run, value) in line.Points)
        {
            var look = hasRegressed && run == newest.Run ? "class=\"worse\" r=\"5\"" : "r=\"2.5\"";
            svg.Append(Invariant($"<circle {look} cx=\"{X(run):0.#}\" cy=\"{Y(value):0.#}\">"))
                .Append(Invariant($"<title>{HtmlText.Of($"{run.Name}: {line.Write(value)}")}</title></circle>"));
        }

        return svg.Append("</svg>").ToString();
    }

    private static string Short(string name) =>
        name.Length <= LongestName ? name : string.Concat(name.EnumerateRunes().Take(LongestName - 1)) + "…";

    private static string Label(double x, double y, string anchor, string text) =>
        Invariant($"<text x=\"{x:0.#}\" y=\"{y:0.#}\" text-anchor=\"{anchor}\">{HtmlText.Of(text)}</text>");

    private double X(TrendRun run) => Left + 6 + ((Right - Left - 12) * _places[run] / Math.Max(1, runs.Count - 1));

    private double Y(double value) => Math.Clamp(Bottom - ((Bottom - Top - 10) * (value - _lowest) / (_highest - _lowest)), Top, Bottom);
}
