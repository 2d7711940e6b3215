using System.Net;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Game.Scenarios;

namespace Game.Tests.Scenarios;

public sealed class TransportTests
{
    private DirectoryInfo _folder;
    private GameBackend _secure;

    private string Authority => Path.Combine(_folder.FullName, "server.pem");

    [OneTimeSetUp]
    public async Task StartServerWithTls()
    {
        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var names = new SubjectAlternativeNameBuilder();
        names.AddIpAddress(IPAddress.Loopback);
        var request = new CertificateRequest("CN=DevServer", key, HashAlgorithmName.SHA256) { CertificateExtensions = { names.Build() } };
        using var certificate = request.CreateSelfSigned(DateTimeOffset.UtcNow.AddDays(-1), DateTimeOffset.UtcNow.AddDays(1));

        _folder = Directory.CreateTempSubdirectory("swarm-game-");
        var pfx = Path.Combine(_folder.FullName, "server.pfx");
        await File.WriteAllBytesAsync(pfx, certificate.Export(X509ContentType.Pkcs12));
        await File.WriteAllTextAsync(Authority, certificate.ExportCertificatePem());
        _secure = await GameBackend.Start(new() { Certificate = pfx });
    }

    [OneTimeTearDown]
    public async Task StopServer()
    {
        await _secure.DisposeAsync();
        _folder.Delete(recursive: true);
    }

    [Test]
    public Task GroupInvite_passes_unchanged_over([Values("ws", "wss", "grpc", "grpcs")] string scheme) =>
        GameApp.Create().Test<GroupInvite>("--target", Target(scheme), "--ca-cert", Authority, "-u", "4", "-i", "12");

    [Test]
    public Task HttpGet_passes_over([Values("http", "https")] string scheme) =>
        GameApp.Create().Test<HttpGet>("--target", Target(scheme), "--ca-cert", Authority);

    [Test]
    public Task SoloMatch_passes_over_native_gRPC() => GameApp.Create().Test<SoloMatch>("--target", Target("grpc"));

    private string Target(string scheme) => new[] { SharedBackend.Server, _secure }
        .SelectMany(server => new[] { server.WebSocket, server.Grpc, server.Rest })
        .Single(address => address.Scheme == scheme)
        .ToString();
}
