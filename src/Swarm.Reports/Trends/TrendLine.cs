namespace Swarm.Reports.Trends;

/// <summary>One figure of one operation or gauge, over the runs that have it.</summary>
/// <param name="Figure">Such as <c>p99</c>, spelt as a comparison of two runs spells it.</param>
/// <param name="Points">Oldest first.</param>
/// <param name="Write">Writes a value with its unit.</param>
/// <param name="WorseSide">1 if more is worse, -1 if less is, and 0 if Swarm cannot know.</param>
/// <param name="Share">A change up to this share is none.</param>
/// <param name="Floor">Nor is one up to this much.</param>
internal sealed record TrendLine(
    string Figure, IReadOnlyList<(TrendRun Run, double Value)> Points, Func<double, string> Write, int WorseSide, double Share,
    double Floor)
{
    // A level has changed once this many runs in a row lie on one side of the old one, or all that have been made since.
    private const int RunsOfAStep = 3;

    /// <summary>That of the runs before the last; null if they are too few.</summary>
    public UsualSpread? Usual => Points.Count > UsualSpread.MinRuns ? SpreadOf(0, Points.Count - 1) : null;

    /// <summary>Whether the last run lies outside <see cref="Usual"/>, on the worse side.</summary>
    public bool EndsWorse => WorseSide != 0 && Usual?.SideOf(Points[^1].Value) == WorseSide;

    /// <summary>The places in <see cref="Points"/> at which the figure moved to a level that at least two runs kept.</summary>
    public IEnumerable<(int At, int Side)> Steps()
    {
        for (var (since, at) = (0, UsualSpread.MinRuns); at < Points.Count - 1; at++)
        {
            var before = SpreadOf(since, at);
            var side = before.SideOf(Points[at].Value);
            if (side != 0 && Points.Skip(at).Take(RunsOfAStep).All(point => before.SideOf(point.Value) == side))
            {
                yield return (at, side);
                since = at++;
            }
        }
    }

    /// <summary>The first of the runs that, up to the last, all lie on the worse side of <see cref="Usual"/>.</summary>
    public int WorseSince() => Points.Count - Points.Reverse().TakeWhile(point => Usual?.SideOf(point.Value) == WorseSide).Count();

    private UsualSpread SpreadOf(int from, int until) =>
        UsualSpread.Of(Points.Take(from..until).Select(point => point.Value), Share, Floor);
}
