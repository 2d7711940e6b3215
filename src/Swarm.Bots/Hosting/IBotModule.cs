namespace Swarm;

/// <summary>
/// Marks an interface as one feature of a bot. Swarm generates a proxy for it that runs each method on the bot's scheduler and times
/// it. Property getters pass straight through.
/// </summary>
public interface IBotModule;
