using System.Diagnostics;
using System.Net;
using System.Net.Sockets;

namespace Game.Tests;

/// <summary>A server from the PATH, in the foreground, with a folder and a free loopback port of its own.</summary>
internal sealed class ServerProgram : IAsyncDisposable
{
    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory("swarm-server-");
    private Process _process;

    public ServerProgram()
    {
        using var free = new TcpListener(IPAddress.Loopback, 0);
        free.Start();
        Port = ((IPEndPoint)free.LocalEndpoint).Port;
    }

    public int Port { get; }

    public StreamReader Output => _process.StandardOutput;

    public string PathOf(string name) => Path.Combine(_folder.FullName, name);

    /// <summary>Writes <c>server.conf</c>, starts the program in the folder, and returns once the port answers.</summary>
    public async Task Start(string configuration, string program, params string[] arguments)
    {
        await File.WriteAllTextAsync(PathOf("server.conf"), configuration + "\n");
        _process = Process.Start(
            new ProcessStartInfo(program, arguments) { WorkingDirectory = _folder.FullName, RedirectStandardOutput = true });
        using var patience = new CancellationTokenSource(TimeSpan.FromSeconds(30));
        while (!await Answers())
        {
            Assert.That(_process.HasExited, Is.False, $"{program} has not started");
            await Task.Delay(20, patience.Token);
        }
    }

    public async ValueTask DisposeAsync()
    {
        _process?.Kill();
        await (_process?.WaitForExitAsync() ?? Task.CompletedTask);
        _process?.Dispose();
        _folder.Delete(recursive: true);
    }

    private async Task<bool> Answers()
    {
        using var probe = new TcpClient();
        await probe.ConnectAsync(IPAddress.Loopback, Port).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        return probe.Connected;
    }
}
