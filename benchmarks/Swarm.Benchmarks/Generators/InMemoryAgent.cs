using Game.DevServer;
using Game.Scenarios;
using DevServerFlags = Game.DevServer.Hosting.CommandLine;

namespace Swarm.Benchmarks.Generators;

/// <summary>An agent with the sample's backend inside it, reached over the in-memory carrier. Its figures include that backend.</summary>
internal static class InMemoryAgent
{
    public static Task<int> Run(string[] args) => GameApp.Create()
        .AddScenarios(typeof(InMemoryAgent).Assembly)
        .UseLocalBackend(async (options, _) =>
        {
            var backend = await GameBackend.Start(DevServerFlags.Parse(options.Select(option => $"--{option.Key}={option.Value}")));
            return new LocalBackend(backend.ListenInMemory("game"), backend);
        })
        .Run(args);
}
