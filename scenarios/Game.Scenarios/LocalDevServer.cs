using System.Diagnostics;
using System.Runtime.InteropServices;
using Game.DevServer.Hosting;

namespace Game.Scenarios;

/// <summary>A DevServer in a child process, on free loopback ports. It ends with this process, however that ends.</summary>
internal sealed class LocalDevServer(Process process) : IAsyncDisposable
{
    private const string Ready = "Listening on ";

    public static async Task<LocalBackend> Start(IReadOnlyDictionary<string, string> options, CancellationToken cancellation)
    {
        string[] arguments = [.. options.Select(option => $"--{option.Key}={option.Value}"), "--ExitWithParent"];

        // The child would refuse a bad option too, but from here the reason reaches the user as the run's own.
        CommandLine.Parse(arguments);

        var process = Launch(arguments);
        var server = new LocalDevServer(process);
        try
        {
            var (webSocket, rest) = await ReadAddresses(process.StandardOutput, cancellation);
            _ = PassOnLog(process.StandardOutput);
            return new LocalBackend(webSocket, server) { Targets = { ["http"] = rest }, Metrics = new Uri(rest, "/metrics") };
        }
        catch
        {
            await server.DisposeAsync();
            throw;
        }
    }

    public async ValueTask DisposeAsync()
    {
        // It keeps nothing, so only spans that it has yet to send are worth waiting for.
        if (Tracing.IsWanted)
        {
            process.StandardInput.Close();
            process.WaitForExit(TimeSpan.FromSeconds(3));
        }

        process.Kill();
        await process.WaitForExitAsync();
        process.Dispose();
    }

    private static Process Launch(string[] arguments)
    {
        // The dotnet that runs this process, which need not be on the PATH.
        var name = OperatingSystem.IsWindows() ? "dotnet.exe" : "dotnet";
        var dotnet = Path.GetFullPath(Path.Combine(RuntimeEnvironment.GetRuntimeDirectory(), "..", "..", "..", name));
        var start = new ProcessStartInfo(dotnet, [typeof(CommandLine).Assembly.Location, .. arguments])
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
        };

        // That name is the agent's.
        start.Environment.Remove("OTEL_SERVICE_NAME");
        return Process.Start(start)!;
    }

    private static async Task<(Uri WebSocket, Uri Http)> ReadAddresses(StreamReader output, CancellationToken cancellation)
    {
        while (await output.ReadLineAsync(cancellation) is { } line)
        {
            if (line.StartsWith(Ready, StringComparison.Ordinal) && line[Ready.Length..].Split(' ') is [var webSocket, var rest, ..])
            {
                return (new Uri(webSocket), new Uri(rest));
            }
        }

        throw new IOException("The DevServer ended before it was ready. Its own message is above.");
    }

    private static async Task PassOnLog(StreamReader output)
    {
        while (await output.ReadLineAsync() is { } line)
        {
            await Console.Error.WriteLineAsync($"DevServer: {line}");
        }
    }
}
