using System.Diagnostics;
using System.Net;
using System.Net.Sockets;

namespace Swarm.Transport.Tests.External;

/// <summary>Native gRPC through a proxy that has little patience with a silent client. It needs <c>nginx</c> on the PATH.</summary>
[Explicit, Category("External")]
public sealed class NginxGrpcTests
{
    private DirectoryInfo _folder;
    private Process _nginx;
    private Uri _address;

    [SetUp]
    public async Task StartNginx()
    {
        using (var free = new TcpListener(IPAddress.Loopback, 0))
        {
            free.Start();
            (_folder, _address) = (Directory.CreateTempSubdirectory("swarm-nginx"), new Uri($"grpc://{free.LocalEndpoint}"));
        }

        await File.WriteAllTextAsync(Path.Combine(_folder.FullName, "nginx.conf"), $$"""
            daemon off; master_process off; pid nginx.pid;
            events {}
            http {
              access_log off; client_header_timeout 1s; keepalive_requests 5;
              client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
              server { listen {{_address.Authority}} http2; location / { grpc_pass {{Backend.Address("grpc").Authority}}; } }
            }
            """);
        _nginx = Process.Start("nginx", ["-p", _folder.FullName, "-c", "nginx.conf", "-e", "stderr"]);
        await Waiting.Until(() => File.Exists(Path.Combine(_folder.FullName, "nginx.pid")));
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
    public async Task A_bot_may_think_between_its_connect_and_its_calls_and_be_sent_away_between_them()
    {
        await using var bot = new TestBot(_address);
        await bot.Connection.Connect().Soon();

        // The timeout is nginx's, so no fake clock can stand in.
        await Task.Delay(TimeSpan.FromSeconds(2));
        for (var round = 0; round < 10; round++)
        {
            Assert.That((await bot.Call(new() { Text = "awake" })).Text, Is.EqualTo("awake"));
            Assert.That(await bot.Client.Download(new() { Sizes = { 1, 2 } }).ResponseStream.ReadAll(), Has.Count.EqualTo(2));
        }

        Assert.That(bot.Disconnects, Is.Empty);
    }

    [Test]
    public async Task An_idle_bot_notices_that_it_was_killed()
    {
        await using var bot = new TestBot(_address);
        await bot.Call();

        _nginx.Kill();

        await Waiting.Until(() => !bot.Disconnects.IsEmpty);
        Assert.That(bot.Disconnects.Single().Message, Does.StartWith("Lost the connection"));
    }
}
