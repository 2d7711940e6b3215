using System.Buffers;
using System.IO.Pipelines;
using Microsoft.AspNetCore.Connections;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Cluster.Connection;
using Swarm.Cluster.Protocol;

namespace Swarm.Cluster.Silo;

/// <summary>Serves agents' lines on the gateway's port, and leaves every other connection to Orleans.</summary>
internal static class LineSwitch
{
    /// <summary>Add it after TLS, so that only members of the cluster get this far.</summary>
    public static void AddTo(IConnectionBuilder gateway) => gateway.Use(orleans => async connection =>
        await (await TakeGreeting(connection.Transport.Input)
            ? Serve(connection.Transport, gateway.ApplicationServices.GetRequiredService<IGrainFactory>())
            : orleans(connection)));

    private static async Task<bool> TakeGreeting(PipeReader input)
    {
        var first = (await input.ReadAtLeastAsync(LineFormat.Greeting.Length)).Buffer;
        var isLine = new SequenceReader<byte>(first).IsNext(LineFormat.Greeting);
        input.AdvanceTo(first.GetPosition(isLine ? LineFormat.Greeting.Length : 0));
        return isLine;
    }

    private static async Task Serve(IDuplexPipe line, IGrainFactory grains)
    {
        var (input, header) = (line.Input.AsStream(leaveOpen: true), new byte[LineFormat.HeaderBytes]);
        try
        {
            while (true)
            {
                await input.ReadExactlyAsync(header);
                var body = LineFormat.BufferFor(header);
                await input.ReadExactlyAsync(body);
                var call = LineFormat.Unpack<RunCall>(body);
                await line.Output.WriteAsync(LineFormat.Pack(await call.MakeOn(grains.GetGrain<IRunGrain>(call.RunId))));
            }
        }
        catch (Exception error) when (GrainRetry.IsTransient(error))
        {
            // The agent has hung up, or the grain did not answer. An agent that still wants an answer calls again on a new line.
        }
    }
}
