namespace Swarm.Benchmarks.SideBySide;

/// <summary>
/// Generators that take turns of half a second, each suspended while another runs. A shared machine's speed drifts within seconds, by more
/// than the generators differ, so only figures that were taken close together can be compared.
/// </summary>
internal sealed class Turns : IDisposable
{
    private static readonly TimeSpan Turn = TimeSpan.FromMilliseconds(500);

    // What the last generator had in flight ends in this time, and the next one refills its caches.
    private static readonly TimeSpan Handover = TimeSpan.FromMilliseconds(50);

    private readonly List<(string Name, Generator Generator)> _players = [];

    /// <summary>Takes the generator over, and suspends it as soon as it makes load.</summary>
    public async Task Add(string name, Generator generator)
    {
        _players.Add((name, generator));
        await generator.WaitForLoad();
        generator.Process.Suspend();
    }

    /// <summary>Lets each generator run for <paramref name="each"/> in all.</summary>
    public async Task<List<(string Name, Work Work)>> Play(TimeSpan each)
    {
        List<(string, Work)> turns = [];
        for (var played = TimeSpan.Zero; played < each; played += Turn)
        {
            foreach (var (name, generator) in _players)
            {
                generator.Process.Resume();
                await Task.Delay(Handover);
                turns.Add((name, await generator.Measure(Turn)));
                generator.Process.Suspend();
            }
        }

        return turns;
    }

    public void Dispose() => _players.ForEach(player => player.Generator.Process.Dispose());
}
