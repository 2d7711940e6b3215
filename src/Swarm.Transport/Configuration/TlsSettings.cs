using System.Net.Security;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Configuration;

/// <summary>The certificates of <see cref="TlsOptions"/>, loaded once.</summary>
internal sealed class TlsSettings(TlsOptions options)
{
    private readonly X509Certificate2Collection? _authorities = LoadAuthorities(options);
    private readonly SslStreamCertificateContext? _client = LoadClient(options);

    public static IEnumerable<string?> ProblemsWith(TlsOptions options) =>
    [
        Problem(() => LoadAuthorities(options), $"The certificate authority file \"{options.CertificateAuthorityFile}\""),
        Problem(() => LoadClient(options), $"The client certificate \"{options.ClientCertificateFile}\" or its key"),
        options is { ClientKeyFile: { } key, ClientCertificateFile: null } ? $"The client key \"{key}\" needs its certificate too." : null,
    ];

    public SslClientAuthenticationOptions For(string host, List<SslApplicationProtocol>? protocols, bool isProxy = false)
    {
        var settings = new SslClientAuthenticationOptions
        {
            TargetHost = host,
            ClientCertificateContext = isProxy ? null : _client,
            ApplicationProtocols = protocols,
            RemoteCertificateValidationCallback = (_, _, chain, errors) => options.Insecure || Check(host, chain, errors),

            // Each bot is a device of its own. Resuming another bot's session would spare the server its costliest work.
            AllowTlsResume = false,
        };
        if (_authorities is not null)
        {
            settings.CertificateChainPolicy = new()
            {
                TrustMode = X509ChainTrustMode.CustomRootTrust,
                RevocationMode = X509RevocationMode.NoCheck,
            };
            settings.CertificateChainPolicy.CustomTrustStore.AddRange(_authorities);
        }

        return settings;
    }

    // It throws rather than return false, since the runtime would then keep the reason to itself.
    private static bool Check(string host, X509Chain? chain, SslPolicyErrors errors)
    {
        if (errors == SslPolicyErrors.None)
        {
            return true;
        }

        var why = errors == SslPolicyErrors.RemoteCertificateChainErrors && chain is not null
            ? string.Join(", ", chain.ChainStatus.Select(link => link.Status).Distinct())
            : errors.ToString();
        var cure = errors.HasFlag(SslPolicyErrors.RemoteCertificateNameMismatch)
            ? $"It is not for {host}: give its name in the target or in a Host header"
            : "Name the authority that signed it";
        throw new ConnectionException($"bad certificate ({why}). {cure}, or turn on Insecure");
    }

    private static string? Problem(Func<object?> load, string subject)
    {
        try
        {
            load();
            return null;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or CryptographicException or ArgumentException)
        {
            return $"{subject} cannot be used: {error.Message.TrimEnd('.')}. Give a readable, unencrypted PEM file.";
        }
    }

    private static X509Certificate2Collection? LoadAuthorities(TlsOptions options) =>
        options.CertificateAuthorityFile is { } file ? LoadAll(file) : null;

    private static SslStreamCertificateContext? LoadClient(TlsOptions options)
    {
        if (options.ClientCertificateFile is not { } file)
        {
            return null;
        }

        // Through PKCS #12, since Windows cannot use a key that was loaded from PEM for TLS.
        using var fromPem = X509Certificate2.CreateFromPemFile(file, options.ClientKeyFile);
        var certificate = X509CertificateLoader.LoadPkcs12(fromPem.Export(X509ContentType.Pkcs12), null);
        return SslStreamCertificateContext.Create(certificate, LoadAll(file), offline: true);
    }

    private static X509Certificate2Collection LoadAll(string file)
    {
        var certificates = new X509Certificate2Collection();
        certificates.ImportFromPemFile(file);
        return certificates.Count > 0 ? certificates : throw new CryptographicException("It holds no certificate");
    }
}
