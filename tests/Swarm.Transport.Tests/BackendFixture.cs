// Most of these tests wait on sockets rather than compute.
[assembly: Parallelizable(ParallelScope.Fixtures)]
[assembly: LevelOfParallelism(6)]

namespace Swarm.Transport.Tests;

[SetUpFixture]
public sealed class BackendFixture
{
    [OneTimeSetUp]
    public Task Start() => Backend.Start();

    [OneTimeTearDown]
    public Task Stop() => Backend.Stop();
}
