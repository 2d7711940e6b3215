namespace Swarm.Benchmarks.SideBySide;

/// <summary>What a generator did in a window.</summary>
internal readonly record struct Work(long Requests, TimeSpan Cpu, TimeSpan Elapsed)
{
    public double MicrosecondsEach => Cpu.TotalMicroseconds / Requests;

    public double PerSecond => Requests / Elapsed.TotalSeconds;

    public double PercentOfCore => 100 * Cpu / Elapsed;

    /// <summary>
    /// Prints the CPU for each call, and how busy each generator was, which shows whether the server held it back. The figure is of all
    /// turns together, since a median would leave out a long collection that comes only in some.
    /// </summary>
    /// <returns>The CPU for each call.</returns>
    public static Figures Print(string title, List<(string Name, Work Work)> turns)
    {
        var totals = turns.GroupBy(turn => turn.Name, (name, own) => (Name: name, Work: Sum(own.Select(turn => turn.Work)))).ToList();
        var (cpu, byTurn, first) = (CpuOf(totals), CpuOf(turns), totals.FirstOrDefault().Name);
        Console.WriteLine($"\n| {title} | µs of CPU each | Against {first} | The same, median turn | A second | % of its core |");
        Console.WriteLine("|---|--:|--:|--:|--:|--:|");
        foreach (var (name, work) in totals)
        {
            Console.WriteLine(
                $"| {name} | {work.MicrosecondsEach:0.0} | {cpu.Ratio(name, first):0.00} | {byTurn.Ratio(name, first):0.00} "
                + $"| {work.PerSecond:N0} | {work.PercentOfCore:0} |");
        }

        return cpu;
    }

    private static Figures CpuOf(List<(string Name, Work Work)> turns) =>
        new(turns.Select(turn => (turn.Name, turn.Work.MicrosecondsEach)));

    private static Work Sum(IEnumerable<Work> turns) =>
        turns.Aggregate((sum, turn) => new(sum.Requests + turn.Requests, sum.Cpu + turn.Cpu, sum.Elapsed + turn.Elapsed));
}
