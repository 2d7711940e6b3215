namespace Swarm;

/// <summary>How bots check a server's certificate and prove who they are, on every target that uses TLS.</summary>
public sealed class TlsOptions
{
    /// <summary>A PEM file of the only authorities to trust. Null, the default, trusts the system's.</summary>
    public string? CertificateAuthorityFile { get; set; }

    /// <summary>A PEM file with the certificate that bots present, followed by its intermediates if it has any.</summary>
    public string? ClientCertificateFile { get; set; }

    /// <summary>A PEM file with that certificate's unencrypted key. Null if the key is in the certificate's file.</summary>
    public string? ClientKeyFile { get; set; }

    /// <summary>Accepts any server certificate. False by default.</summary>
    public bool Insecure { get; set; }
}
