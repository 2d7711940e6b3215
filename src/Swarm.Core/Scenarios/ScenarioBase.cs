using Swarm.Bots.Hosting;

namespace Swarm;

/// <summary>
/// What a few bots do together, as plain async code. Each instance is one object of the class, built by dependency injection. All its
/// code runs on the instance's scheduler, so fields need no locks.
/// </summary>
public abstract class ScenarioBase
{
    internal BotHost? Host { get; set; }

    /// <summary>Runs once per instance, before its first iteration. Bots spawned here live as long as the instance.</summary>
    public virtual Task SetUp(ISwarmAgent swarm) => Task.CompletedTask;

    /// <summary>One iteration, which fails if it throws. Bots spawned here are disposed when it ends.</summary>
    public abstract Task Run(ISwarmAgent swarm);

    /// <summary>Runs once per instance at its end, even if <see cref="SetUp"/> failed. If it throws, the run fails.</summary>
    public virtual Task TearDown(ISwarmAgent swarm) => Task.CompletedTask;

    /// <summary>
    /// Runs once per run, on one agent, before any instance starts: the place to seed data. If it throws, no load is made.
    /// </summary>
    public virtual Task BeforeRun(ISwarmAgent swarm) => Task.CompletedTask;

    /// <summary>
    /// Runs once per run, after the last instance has ended, on the same object as <see cref="BeforeRun"/>: the place to clean up, or
    /// to check the backend's own counts. If it throws, the run fails.
    /// </summary>
    public virtual Task AfterRun(ISwarmAgent swarm) => Task.CompletedTask;

    /// <summary>Makes a bot on this instance's scheduler. It does not connect until it is used.</summary>
    /// <param name="name">What messages call it. The default is its type and a number.</param>
    protected TBot Spawn<TBot>(string? name = null)
        where TBot : BotClientBase =>
        (Host ?? throw new InvalidOperationException("Spawn bots in SetUp or Run, not in the scenario's constructor.")).Spawn<TBot>(name);
}
