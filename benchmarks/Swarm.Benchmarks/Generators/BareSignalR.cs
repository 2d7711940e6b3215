using Microsoft.AspNetCore.SignalR.Client;

namespace Swarm.Benchmarks.Generators;

/// <summary>Microsoft's SignalR clients in plain loops, measuring and checking nothing.</summary>
internal static class BareSignalR
{
    public const int Clients = 1000;

    public static async Task<int> Run(string hub)
    {
        var clients = Enumerable.Range(0, Clients).Select(_ => new HubConnectionBuilder().WithUrl(hub).Build()).ToList();
        await Parallel.ForEachAsync(
            clients, new ParallelOptions { MaxDegreeOfParallelism = 100 }, (client, token) => new(client.StartAsync(token)));
        await Task.WhenAll(clients.Select(async client =>
        {
            while (true)
            {
                await client.InvokeAsync<string>("Echo", "hello");
            }
        }));
        return 0;
    }
}
