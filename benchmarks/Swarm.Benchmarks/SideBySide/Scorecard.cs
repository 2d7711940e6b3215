namespace Swarm.Benchmarks.SideBySide;

/// <summary>The ratios that have a target, gathered for one table at the end, with a column for each build of Swarm.</summary>
internal sealed class Scorecard
{
    private readonly List<(string Row, string Agent, double Ratio)> _ratios = [];

    /// <param name="measure">What the ratio is of.</param>
    /// <param name="target">Its bound, in words.</param>
    /// <param name="agent">The build that was measured.</param>
    /// <param name="ratio">Null if the tool that it is against did not take part.</param>
    public void Add(string measure, string target, string agent, double? ratio)
    {
        if (ratio is { } value)
        {
            _ratios.Add(($"{measure} | {target}", agent, value));
        }
    }

    public void Print()
    {
        var agents = _ratios.Select(entry => entry.Agent).Distinct().ToList();
        if (agents is [])
        {
            return;
        }

        Console.WriteLine($"\n| Ratio | Target | {string.Join(" | ", agents)} |\n|---|---|{string.Concat(agents.Select(_ => "--:|"))}");
        foreach (var row in _ratios.GroupBy(entry => entry.Row))
        {
            var cells = row.ToLookup(entry => entry.Agent, entry => $"{entry.Ratio:0.00}");
            Console.WriteLine($"| {row.Key} | {string.Join(" | ", agents.Select(agent => cells[agent].FirstOrDefault()))} |");
        }
    }
}
