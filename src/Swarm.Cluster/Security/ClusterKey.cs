using System.Net.Security;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text.Json;
using Orleans.Connections.Security;

namespace Swarm.Cluster.Security;

/// <summary>
/// What admits a silo, agent or controller to a cluster: a certificate from an authority that was made for that cluster alone. No other
/// authority is trusted, and host names play no part.
/// </summary>
internal sealed class ClusterKey
{
    public const string AuthorityFile = "ca.crt";
    public const string CertificateFile = "member.crt";
    public const string KeyFile = "member.key";

    public static readonly string[] FileNames = [AuthorityFile, CertificateFile, KeyFile];

    private const string MemberName = "swarm-member";

    private readonly X509Certificate2 _authority;
    private readonly X509Certificate2 _member;

    /// <exception cref="FormatException">The files are damaged, expired or from different sets.</exception>
    public ClusterKey(IReadOnlyDictionary<string, string> files)
    {
        Files = files;
        try
        {
            _authority = X509Certificate2.CreateFromPem(files[AuthorityFile]);
            using var member = X509Certificate2.CreateFromPem(files[CertificateFile], files[KeyFile]);

            // Windows cannot do TLS with a key that was read from PEM.
            _member = X509CertificateLoader.LoadPkcs12(member.Export(X509ContentType.Pkcs12), password: null);
        }
        catch (Exception error) when (error is CryptographicException or ArgumentException or KeyNotFoundException)
        {
            throw new FormatException($"does not hold a key that cluster-key made: {error.Message}");
        }

        if (!Admits(_member))
        {
            var dates = FormattableString.Invariant($"{_member.NotBefore:yyyy-MM-dd} and {_member.NotAfter:yyyy-MM-dd}");
            throw new FormatException($"holds files of different keys, or today is not between {dates}. Make a new key with cluster-key.");
        }
    }

    /// <summary>The contents of its files, by name.</summary>
    public IReadOnlyDictionary<string, string> Files { get; }

    /// <summary>A key that never leaves this machine, and so has no reason to expire.</summary>
    public static ClusterKey CreateLasting() => new(Create(DateTimeOffset.UnixEpoch, TimeProvider.System.GetUtcNow().AddYears(100)));

    /// <summary>Reads what <see cref="ToLine"/> wrote.</summary>
    /// <exception cref="FormatException">The line is no key.</exception>
    public static ClusterKey FromLine(string? line)
    {
        try
        {
            return new ClusterKey(JsonSerializer.Deserialize<Dictionary<string, string>>(line ?? "") ?? []);
        }
        catch (JsonException)
        {
            throw new FormatException("found no key in the first line of standard input. Use --key DIR.");
        }
    }

    /// <summary>The three files' contents by name. The authority's own key is thrown away, so it can never sign again.</summary>
    public static Dictionary<string, string> Create(DateTimeOffset from, DateTimeOffset until)
    {
        using var authorityKey = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var authorityRequest = new CertificateRequest($"CN=Swarm cluster {Guid.NewGuid():N}", authorityKey, HashAlgorithmName.SHA256);
        authorityRequest.CertificateExtensions.Add(X509BasicConstraintsExtension.CreateForCertificateAuthority(pathLengthConstraint: 0));
        authorityRequest.CertificateExtensions.Add(new X509KeyUsageExtension(X509KeyUsageFlags.KeyCertSign, critical: true));
        using var authority = authorityRequest.CreateSelfSigned(from, until);

        using var memberKey = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var memberRequest = new CertificateRequest($"CN={MemberName}", memberKey, HashAlgorithmName.SHA256);
        Oid serverAuthentication = new("1.3.6.1.5.5.7.3.1"), clientAuthentication = new("1.3.6.1.5.5.7.3.2");
        memberRequest.CertificateExtensions.Add(X509BasicConstraintsExtension.CreateForEndEntity());
        memberRequest.CertificateExtensions.Add(
            new X509EnhancedKeyUsageExtension([serverAuthentication, clientAuthentication], critical: false));
        using var member = memberRequest.Create(authority, from, until, RandomNumberGenerator.GetBytes(16));

        return new()
        {
            [AuthorityFile] = authority.ExportCertificatePem(),
            [CertificateFile] = member.ExportCertificatePem(),
            [KeyFile] = memberKey.ExportPkcs8PrivateKeyPem(),
        };
    }

    /// <summary>The whole key in one line, to hand to another process through a pipe.</summary>
    public string ToLine() => JsonSerializer.Serialize(Files);

    public void Configure(Orleans.Connections.Security.TlsOptions tls)
    {
        tls.LocalCertificate = _member;
        tls.RemoteCertificateMode = tls.ClientCertificateMode = RemoteCertificateMode.RequireCertificate;
        tls.OnAuthenticateAsClient = (_, client) => client.TargetHost = MemberName;
        tls.RemoteCertificateValidation = (certificate, _, errors) =>
            !errors.HasFlag(SslPolicyErrors.RemoteCertificateNotAvailable) && Admits(certificate);
    }

    /// <summary>The same terms, for a connection to a silo that Orleans does not make.</summary>
    public SslClientAuthenticationOptions ForClient() => new()
    {
        TargetHost = MemberName,
        LocalCertificateSelectionCallback = (_, _, _, _, _) => _member,
        RemoteCertificateValidationCallback = (_, certificate, _, _) => certificate is X509Certificate2 silo && Admits(silo),
    };

    private bool Admits(X509Certificate2 certificate)
    {
        using var chain = new X509Chain();
        chain.ChainPolicy.TrustMode = X509ChainTrustMode.CustomRootTrust;
        chain.ChainPolicy.CustomTrustStore.Add(_authority);
        chain.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
        chain.ChainPolicy.DisableCertificateDownloads = true;
        return chain.Build(certificate);
    }
}
