using System.Net.Security;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Orleans.Connections.Security;
using Swarm.Agent.Configuration;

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

    private const string MemberName = "swarm-member";

    private readonly X509Certificate2 _authority;
    private readonly X509Certificate2 _member;

    private ClusterKey(string folder)
    {
        _authority = X509Certificate2.CreateFromPem(File.ReadAllText(Path.Combine(folder, AuthorityFile)));
        using var member = X509Certificate2.CreateFromPemFile(Path.Combine(folder, CertificateFile), Path.Combine(folder, KeyFile));

        // Windows cannot do TLS with a key that was read from PEM.
        _member = X509CertificateLoader.LoadPkcs12(member.Export(X509ContentType.Pkcs12), password: null);
    }

    /// <summary>Reads <c>--key</c>. <paramref name="beyondLoopback"/> quotes an address that makes it necessary, if there is one.</summary>
    public static ClusterKey? For(SettingValues settings, string? beyondLoopback, Problems problems)
    {
        ClusterKey? key = null;
        if (settings.Get(ClusterSettings.Key) is { } folder)
        {
            problems.Try(ClusterSettings.Key.Flag, () => key = Read(folder));
        }
        else if (beyondLoopback is not null)
        {
            problems.Add(
                $"{beyondLoopback} is not loopback, so it needs mutual TLS. Run \"cluster-key DIR\" once, and pass --key DIR everywhere.");
        }

        return key;
    }

    /// <exception cref="FormatException">The files are missing, damaged, expired or from different sets.</exception>
    public static ClusterKey Read(string folder)
    {
        try
        {
            var key = new ClusterKey(folder);
            var dates = FormattableString.Invariant($"{key._member.NotBefore:yyyy-MM-dd} and {key._member.NotAfter:yyyy-MM-dd}");
            return key.Admits(key._member) ? key : throw new FormatException(
                $"\"{folder}\" holds files of different keys, or today is not between {dates}. Make a new key with cluster-key.");
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or CryptographicException or ArgumentException)
        {
            throw new FormatException($"\"{folder}\" is not a folder that cluster-key made: {error.Message}");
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

    public void Configure(Orleans.Connections.Security.TlsOptions tls)
    {
        tls.LocalCertificate = _member;
        tls.RemoteCertificateMode = tls.ClientCertificateMode = RemoteCertificateMode.RequireCertificate;
        tls.OnAuthenticateAsClient = (_, client) => client.TargetHost = MemberName;
        tls.RemoteCertificateValidation = (certificate, _, errors) =>
            !errors.HasFlag(SslPolicyErrors.RemoteCertificateNotAvailable) && Admits(certificate);
    }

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
