using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using System.Text.Json.Nodes;

namespace Game.Tests.Protocols;

/// <summary>REST against a server that counts for itself. It needs <c>nginx</c> on the PATH.</summary>
[Explicit, Category("External")]
public sealed class NginxTests
{
    private DirectoryInfo _folder;
    private Process _nginx;
    private int _port;

    [SetUp]
    public async Task StartNginx()
    {
        using (var free = new TcpListener(IPAddress.Loopback, 0))
        {
            free.Start();
            (_folder, _port) = (Directory.CreateTempSubdirectory("swarm-nginx"), ((IPEndPoint)free.LocalEndpoint).Port);
        }

        // A connection is closed after 100 requests, so the count must also hold across reconnects.
        await File.WriteAllTextAsync(PathOf("nginx.conf"), $$"""
            daemon off; master_process off; pid nginx.pid;
            events {}
            http {
              access_log access.log; keepalive_requests 100;
              client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
              server { listen 127.0.0.1:{{_port}}; location / { return 200 "hello"; } }
            }
            """);
        _nginx = Process.Start("nginx", ["-p", _folder.FullName, "-c", "nginx.conf", "-e", "stderr"]);
        await Assert.ThatAsync(() => Task.FromResult(File.Exists(PathOf("nginx.pid"))), Is.True.After(30).Seconds.PollEvery(20));
    }

    [TearDown]
    public async Task StopNginx()
    {
        _nginx.Kill();
        await _nginx.WaitForExitAsync();
        _nginx.Dispose();
        _folder.Delete(recursive: true);
    }

    [Test]
    public async Task HttpGet_counts_what_the_access_log_counts()
    {
        var target = $"http://127.0.0.1:{_port}/hello";
        var (exitCode, output) = await ChildProgram.Run(
            "Game.Scenarios", "run", "HttpGet", "--target", target, "-u", "20", "-d", "2s", "--out", PathOf("run"));

        Assert.That(exitCode, Is.Zero, output);
        var result = JsonNode.Parse(await File.ReadAllTextAsync(PathOf("run/result.json")));
        var calls = result["operations"].AsArray().Single(operation => (string)operation["name"] == "GET /hello");
        var logged = File.ReadLines(PathOf("access.log")).Count();
        Assert.That(logged, Is.Positive);
        Assert.That(((int)calls["count"], (int)calls["bytesReceived"]), Is.EqualTo((logged, logged * "hello".Length)));
    }

    private string PathOf(string name) => Path.Combine(_folder.FullName, name);
}
