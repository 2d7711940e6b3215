namespace Swarm.Benchmarks.SideBySide;

/// <summary>
/// Generators that take turns of half a second, each suspended while another runs. A shared machine's speed drifts within seconds, by more
/// than the generators differ, so only figures that were taken close together can be compared.
/// </summary>
internal sealed class Turns : IDisposable
{
    private static readonly TimeSpan Turn = TimeSpan.FromMilliseconds(500);

    // What the last generator had in flight ends in this time, and the next one refills its caches.
    private static readonly TimeSpan Handover = TimeSpan.FromMilliseconds(100);

    private readonly List<(string Name, TimeSpan Warmup, Generator Generator)> _players = [];

    /// <summary>Takes the generator over, and suspends it as soon as it makes load.</summary>
    public async Task Add(string name, TimeSpan warmup, Generator generator)
    {
        _players.Add((name, warmup, generator));
        await generator.WaitForLoad();
        generator.Process.Suspend();
    }

    /// <summary>
    /// Lets each generator run for as long as it needs. This is in turns too, so that none is suspended until its calls time out, and
    /// those that need less join later.
    /// </summary>
    public async Task WarmUp()
    {
        for (var left = _players.Select(player => player.Warmup).DefaultIfEmpty().Max(); left > TimeSpan.Zero; left -= Turn + Handover)
        {
            foreach (var player in _players.Where(player => player.Warmup >= left))
            {
                await TakeTurn(player.Generator);
            }
        }
    }

    /// <summary>Measures each generator for <paramref name="each"/> in all.</summary>
    public async Task<List<(string Name, Work Work)>> Play(TimeSpan each)
    {
        List<(string, Work)> turns = [];
        for (var played = TimeSpan.Zero; played < each; played += Turn)
        {
            foreach (var (name, _, generator) in _players)
            {
                turns.Add((name, await TakeTurn(generator)));
            }
        }

        return turns;
    }

    public void Dispose() => _players.ForEach(player => player.Generator.Dispose());

    private static async Task<Work> TakeTurn(Generator generator)
    {
        generator.Process.Resume();
        await Task.Delay(Handover);
        var work = await generator.Measure(Turn);
        generator.Process.Suspend();
        return work;
    }
}
