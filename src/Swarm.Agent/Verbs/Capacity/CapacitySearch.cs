namespace Swarm.Agent.Verbs.Capacity;

/// <summary>
/// Picks the levels to try: it doubles or halves until one level holds and one does not, narrows the gap between them, and then tries
/// the highest that held once more. If that fails, the level counts as broken and the search goes on below it.
/// </summary>
internal sealed class CapacitySearch(CapacityRange range)
{
    public const int MaxSteps = 40;

    private readonly Dictionary<double, int> _passes = [];
    private int _steps;

    /// <summary>The lowest level that did not hold; null while all have.</summary>
    public double? Broken { get; private set; }

    /// <summary>The highest level that held twice, with nothing broken below it.</summary>
    public double? Confirmed => Highest(passes: 2);

    /// <summary>Null when the search is over.</summary>
    public double? Next()
    {
        if (_steps == 0)
        {
            return range.From;
        }

        if (_steps >= MaxSteps)
        {
            return null;
        }

        if (Highest(passes: 1) is not { } held)
        {
            return Broken > range.Lowest ? Math.Max(range.Lowest, range.Round(Broken.Value / 2)) : null;
        }

        var higher = Broken is not { } broken ? Math.Min(range.Round(held * 2), range.To)
            : broken > held * (1 + range.Precision) && range.Round(Math.Sqrt(held * broken)) is var middle && middle < broken ? middle
            : held;
        return higher > held ? higher : Confirmed == held ? null : held;
    }

    public bool HasHeld(double level) => _passes.ContainsKey(level);

    public void Record(double level, bool held)
    {
        _steps++;
        if (held)
        {
            _passes[level] = _passes.GetValueOrDefault(level) + 1;
        }
        else
        {
            Broken = Math.Min(level, Broken ?? level);
        }
    }

    private double? Highest(int passes) =>
        _passes.Where(level => level.Value >= passes && !(level.Key >= Broken)).Max(level => (double?)level.Key);
}
