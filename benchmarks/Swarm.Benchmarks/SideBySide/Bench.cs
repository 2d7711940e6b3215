namespace Swarm.Benchmarks.SideBySide;

/// <summary>The settings of one side-by-side run.</summary>
/// <param name="Tools">The generators to compare. Ratios are to the first.</param>
/// <param name="Rounds">How many times each is started.</param>
/// <param name="LongestWarmup">Cuts short the load that a generator makes before it is measured.</param>
/// <param name="Window">How long it is measured for in each round.</param>
/// <param name="Folder">For scratch files.</param>
internal sealed record Bench(IReadOnlyList<Tool> Tools, int Rounds, TimeSpan LongestWarmup, TimeSpan Window, string Folder)
{
    public const string GeneratorCore = "0";
    public const string ServerCore = "1";
    public const string BothCores = "0,1";

    public Scorecard Scorecard { get; } = new();

    /// <summary>The tools that are builds of Swarm.</summary>
    public IEnumerable<Tool> Agents => Tools.Where(tool => tool.Build is not null);

    public TimeSpan Warmup(int seconds) => TimeSpan.FromSeconds(Math.Min(seconds, LongestWarmup.TotalSeconds));

    public string NewFolder() => Path.Combine(Folder, $"{Guid.NewGuid():N}");

    public IEnumerable<T> EachRound<T>(params T[] subjects) => Enumerable.Repeat(subjects, Rounds).SelectMany(round => round);

    /// <summary>Starts a generator for each subject in each round, warms it up, and measures them in <see cref="Turns"/>.</summary>
    public async Task<List<(string Name, Work Work)>> InTurns(
        params IReadOnlyList<(string Name, int WarmupSeconds, Func<Task<Generator>> Start)> subjects)
    {
        List<(string, Work)> measured = [];
        for (var round = 0; round < Rounds; round++)
        {
            using var turns = new Turns();
            foreach (var (name, warmup, start) in subjects)
            {
                await turns.Add(name, Warmup(warmup), await start());
            }

            await turns.WarmUp();
            measured.AddRange(await turns.Play(Window));
        }

        return measured;
    }
}
