// Most of these tests wait on sockets rather than compute.
[assembly: Parallelizable(ParallelScope.Fixtures)]
[assembly: LevelOfParallelism(6)]

namespace Swarm.Transport.Tests;

[SetUpFixture]
public sealed class BackendFixture
{
    /// <summary>Whether Linux is to use the sockets of the other systems, so that the same tests run on both kinds.</summary>
    public static bool UsesPortableSockets => Environment.GetEnvironmentVariable("PORTABLE_SOCKETS") == "1";

    [OneTimeSetUp]
    public Task Start()
    {
        AppContext.SetSwitch("Swarm.PortableSockets", UsesPortableSockets);
        return Backend.Start();
    }

    [OneTimeTearDown]
    public Task Stop() => Backend.Stop();
}
