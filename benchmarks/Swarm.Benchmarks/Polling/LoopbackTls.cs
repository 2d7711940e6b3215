using System.Net.Security;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace Swarm.Benchmarks.Polling;

/// <summary>Both ends of TLS, with a self-signed certificate that the server makes when it is first needed.</summary>
internal static class LoopbackTls
{
    private const string Subject = "CN=benchmark";

    private static readonly Lazy<SslStreamCertificateContext> Certificate = new(() =>
    {
        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var (request, now) = (new CertificateRequest(Subject, key, HashAlgorithmName.SHA256), TimeProvider.System.GetUtcNow());
        return SslStreamCertificateContext.Create(request.CreateSelfSigned(now.AddDays(-1), now.AddDays(1)), null, offline: true);
    });

    public static SslStream Accept(Stream stream)
    {
        var tls = new SslStream(stream);

        // With no session tickets, whatever makes a client's socket readable is a reply.
        var options = new SslServerAuthenticationOptions { ServerCertificateContext = Certificate.Value, AllowTlsResume = false };
        tls.AuthenticateAsServer(options);
        return tls;
    }

    public static SslStream Connect(Stream stream)
    {
        var tls = new SslStream(stream, leaveInnerStreamOpen: false, (_, certificate, _, _) => certificate?.Subject == Subject);
        tls.AuthenticateAsClient("localhost");
        return tls;
    }
}
