using Swarm.Results;

namespace Swarm.Core.Scenarios;

/// <summary>Finds the class behind a plan, which has been validated already.</summary>
internal interface IScenarioSource
{
    ScenarioFactory Resolve(ScenarioPlan plan);
}

/// <summary>Makes objects of one scenario class, with their options set.</summary>
internal sealed record ScenarioFactory(Type Type, Func<ScenarioBase> Create)
{
    /// <summary>The moves that every iteration plays, if they are fixed.</summary>
    public MoveScript? Script { get; init; }
}
