using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text.Json.Nodes;
using Microsoft.Extensions.DependencyInjection;

namespace Game.Tests.Protocols;

/// <summary>REST against a server that counts for itself. It needs <c>nginx</c> on the PATH.</summary>
[Explicit, Category("External"), FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
public sealed class NginxTests
{
    private static readonly string Body = string.Concat(Enumerable.Repeat("hello ", 100));

    private readonly ServerProgram _nginx = new();

    [TearDown]
    public async Task StopNginx() => await _nginx.DisposeAsync();

    [TestCase("", "", "HTTP/1.1")]
    [TestCase("", "--compress", "HTTP/1.1")]
    [TestCase("http2", "--compress --http2", "HTTP/2.0")]
    [TestCase("ssl http2", "--compress --http2", "HTTP/2.0")]
    [TestCase("ssl", "--http2", "HTTP/1.1")]
    public async Task HttpGet_counts_what_the_access_log_counts(string listen, string flags, string protocol)
    {
        // A connection is closed after 100 requests, so the count must also hold across reconnects.
        await Start(listen, "keepalive_requests 100;");

        var result = await Run(listen.Contains("ssl", StringComparison.Ordinal) ? "https" : "http", $"-u 5 -i 1200 {flags}");

        var log = (await AccessLog(1200)).Select(line => line.Split(' ')).ToList();
        var bytesEach = (int)result["GET /hello"]["bytesReceived"] / (double)log.Count;
        Assert.That(((int)result["GET /hello"]["count"], log.Count), Is.EqualTo((1200, 1200)));
        Assert.That(log.Select(line => line[0]).Distinct(), Is.EqualTo([protocol]));
        Assert.That(bytesEach, flags.Contains("compress", StringComparison.Ordinal) ? Is.InRange(20, 60) : Is.EqualTo(Body.Length));
        Assert.That(File.ReadLines(_nginx.PathOf("error.log")), Has.None.Contains("reset by peer"));
    }

    [Test]
    public async Task A_server_that_closes_idle_connections_unannounced_fails_no_call()
    {
        await Start("", "keepalive_timeout 20ms;");
        var target = new Uri($"http://127.0.0.1:{_nginx.Port}");
        await using var services = new ServiceCollection().AddSwarmBots().AddSwarmTransport(target).BuildServiceProvider();

        await Task.WhenAll(Enumerable.Range(0, 16).Select(async _ =>
        {
            await using var bot = services.SpawnBot<GameClient>();
            for (var call = 0; call < 64; call++)
            {
                Assert.That(await bot.Connection.Http.GetStringAsync("/hello"), Is.EqualTo(Body));
                await Task.Delay(17 + (call % 5));
            }
        }));

        Assert.That(await AccessLog(16 * 64), Has.Length.EqualTo(16 * 64));
    }

    // nginx writes a line after it has sent the answer.
    private Task<string[]> AccessLog(int least) =>
        Poll.Until(() => File.ReadAllLines(_nginx.PathOf("access.log")) is var lines && lines.Length >= least ? lines : null);

    private async Task Start(string listen, string settings)
    {
        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var names = new SubjectAlternativeNameBuilder();
        names.AddDnsName("game.test");
        var request = new CertificateRequest("CN=nginx", key, HashAlgorithmName.SHA256) { CertificateExtensions = { names.Build() } };
        using var certificate = request.CreateSelfSigned(DateTimeOffset.UtcNow.AddDays(-1), DateTimeOffset.UtcNow.AddDays(1));
        await File.WriteAllTextAsync(_nginx.PathOf("server.pem"), certificate.ExportCertificatePem());
        await File.WriteAllTextAsync(_nginx.PathOf("server.key"), key.ExportPkcs8PrivateKeyPem());
        var configuration = $$"""
            daemon off; master_process off; pid nginx.pid; error_log error.log info;
            events {}
            http {
              log_format brief '$server_protocol $status'; access_log access.log brief; {{settings}}
              gzip on; gzip_types text/plain; ssl_certificate server.pem; ssl_certificate_key server.key;
              client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
              server { listen 127.0.0.1:{{_nginx.Port}} {{listen}}; location / { return 200 "{{Body}}"; } }
            }
            """;
        await _nginx.Start(configuration, "nginx", "-p", _nginx.PathOf(""), "-c", "server.conf", "-e", "stderr");
    }

    private async Task<Dictionary<string, JsonNode>> Run(string scheme, string flags)
    {
        string[] arguments =
        [
            "run", "HttpGet", "--target", $"{scheme}://game.test:{_nginx.Port}/hello", "--resolve", $"game.test:{_nginx.Port}:127.0.0.1",
            "--ca-cert", _nginx.PathOf("server.pem"), "--out", _nginx.PathOf("run"), .. flags.Trim().Split(' '),
        ];
        var (exitCode, output) = await ChildProgram.Run("Game.Scenarios", arguments);

        Assert.That(exitCode, Is.Zero, output);
        var result = JsonNode.Parse(await File.ReadAllTextAsync(_nginx.PathOf("run/result.json")));
        return result["operations"].AsArray().ToDictionary(operation => (string)operation["name"]);
    }
}
