namespace Swarm;

/// <summary>
/// A scenario that plays fixed moves of <typeparamref name="TScenario"/>, with that scenario's bots, properties and options. It is the
/// regression test that <c>explore</c> writes.
/// </summary>
/// <typeparam name="TScenario">A scenario that calls <c>Explore</c>.</typeparam>
public abstract class Replay<TScenario> : ScenarioBase, IReplay
    where TScenario : ScenarioBase
{
    /// <summary>Never called: Swarm runs <typeparamref name="TScenario"/> under this class's name.</summary>
    public sealed override Task Run(ISwarmAgent swarm) =>
        throw new NotSupportedException($"Run {GetType().Name} from the command line or with Test, not from another scenario.");

    ReplayScript IReplay.Read()
    {
        var script = new ReplayScript();
        Write(script);
        return script;
    }

    /// <summary>Lists the moves.</summary>
    protected abstract void Write(ReplayScript script);
}

/// <summary>A <see cref="Replay{TScenario}"/> of any scenario.</summary>
internal interface IReplay
{
    ReplayScript Read();
}
