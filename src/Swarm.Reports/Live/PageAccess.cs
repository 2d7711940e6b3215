using System.Runtime.InteropServices;
using System.Security.Cryptography;

namespace Swarm.Reports.Live;

/// <summary>Who may read the live page, and who may steer through it. The secret is the first part of the printed address's path.</summary>
/// <param name="isLoopback">
/// Whether the server listens on loopback alone. It then answers only to loopback's names, which keeps out a site that rebinds its own.
/// </param>
internal sealed class PageAccess(bool isLoopback)
{
    public string Secret { get; } = RandomNumberGenerator.GetHexString(32, lowercase: true);

    /// <summary>What a path asks for once the secret is taken off it, and whether it had the secret.</summary>
    public (string Path, bool IsOwner) Read(string path) =>
        path.Split('/', 3) is [_, var first, .. var rest]
        && CryptographicOperations.FixedTimeEquals(MemoryMarshal.AsBytes(first.AsSpan()), MemoryMarshal.AsBytes(Secret.AsSpan()))
            ? (rest is [var inner] ? $"/{inner}" : "", true)
            : (path, false);

    public bool MayRead(bool isOwner) => isOwner || isLoopback;

    /// <summary>A browser names the site whose script is asking. Other clients name none.</summary>
    public static bool IsOwnSite(string? origin, string? host) => origin is null
        || (Uri.TryCreate(origin, UriKind.Absolute, out var site) && site.Authority.Equals(host, StringComparison.OrdinalIgnoreCase));
}
