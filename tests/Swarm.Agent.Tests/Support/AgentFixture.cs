namespace Swarm.Agent.Tests.Support;

/// <summary>Gives each test a <see cref="TestAgent"/>.</summary>
[FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
internal abstract class AgentFixture : IDisposable
{
    protected TestAgent Agent { get; } = new();

    public void Dispose() => Agent.Dispose();
}
