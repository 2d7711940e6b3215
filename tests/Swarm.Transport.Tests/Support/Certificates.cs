using System.Net;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace Swarm.Transport.Tests.Support;

/// <summary>A private authority, a server and a client certificate from it, and their PEM files.</summary>
internal sealed class Certificates : IDisposable
{
    public static readonly string[] Names = ["game.test", "*.game.test", "other.test"];

    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory("swarm-tls");

    public Certificates()
    {
        var request = new CertificateRequest("CN=Test authority", ECDsa.Create(ECCurve.NamedCurves.nistP256), HashAlgorithmName.SHA256);
        request.CertificateExtensions.Add(X509BasicConstraintsExtension.CreateForCertificateAuthority());
        using var authority = request.CreateSelfSigned(DateTimeOffset.UtcNow.AddDays(-2), DateTimeOffset.UtcNow.AddDays(2));
        using var client = Issue(authority, "bot");
        Server = X509CertificateLoader.LoadPkcs12(Issue(authority, "server").Export(X509ContentType.Pkcs12), null);
        NamedServer = X509CertificateLoader.LoadPkcs12(Issue(authority, "named", Names).Export(X509ContentType.Pkcs12), null);
        AuthorityFile = Save("ca.pem", authority.ExportCertificatePem());
        ClientFile = Save("client.pem", client.ExportCertificatePem());
        ClientKeyFile = Save("client.key", client.GetECDsaPrivateKey().ExportPkcs8PrivateKeyPem());
    }

    public X509Certificate2 Server { get; }

    /// <summary>For <see cref="Names"/>, and for no address.</summary>
    public X509Certificate2 NamedServer { get; }

    public string AuthorityFile { get; }

    public string ClientFile { get; }

    public string ClientKeyFile { get; }

    public string Save(string name, string text)
    {
        var path = Path.Combine(_folder.FullName, name);
        File.WriteAllText(path, text);
        return path;
    }

    public void Dispose() => _folder.Delete(recursive: true);

    private static X509Certificate2 Issue(X509Certificate2 authority, string name, params string[] hosts)
    {
        var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var request = new CertificateRequest($"CN={name}", key, HashAlgorithmName.SHA256);
        var names = new SubjectAlternativeNameBuilder();
        Array.ForEach(hosts, names.AddDnsName);
        if (hosts.Length == 0)
        {
            names.AddIpAddress(IPAddress.Loopback);
        }

        request.CertificateExtensions.Add(names.Build());
        var now = DateTimeOffset.UtcNow;
        return request.Create(authority, now.AddDays(-1), now.AddDays(1), Guid.NewGuid().ToByteArray()).CopyWithPrivateKey(key);
    }
}
