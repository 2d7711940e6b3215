namespace Swarm.Core.Scenarios;

/// <summary>Gives each call of scenario code an ambient context of its own, for an assertion library that keeps one.</summary>
internal interface IStepIsolation
{
    /// <summary>Called in the async method that then calls the scenario, so that async-local values flow into it.</summary>
    /// <param name="previous">The instance's last step, whose context may serve again if nothing was left in it.</param>
    IIsolatedStep Enter(IIsolatedStep? previous);
}

/// <summary>One isolated call of <c>SetUp</c>, <c>Run</c>, <c>TearDown</c> or a run hook.</summary>
internal interface IIsolatedStep
{
    /// <summary>Closes the context, and says why the step failed, or null if it passed.</summary>
    Exception? Exit(Exception? thrown);
}
