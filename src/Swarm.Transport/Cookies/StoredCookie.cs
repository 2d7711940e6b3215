namespace Swarm.Transport.Cookies;

/// <summary>A cookie in a jar.</summary>
internal sealed class StoredCookie(string name, string value)
{
    private readonly string _pair = $"{name}={value}";

    public string Name => name;

    public required string Domain { get; init; }

    /// <summary>Whether it goes to the domain itself and to no name under it.</summary>
    public required bool IsHostOnly { get; init; }

    public required string Path { get; init; }

    public required bool IsSecure { get; init; }

    public required DateTimeOffset Expires { get; init; }

    public static bool IsWithin(string host, string domain) => host.EndsWith(domain, StringComparison.Ordinal)
        && (host.Length == domain.Length || (host[^(domain.Length + 1)] == '.' && Uri.CheckHostName(host) != UriHostNameType.IPv4));

    public bool GoesTo(CookieSite site) =>
        (site.IsSecure || !IsSecure) && (IsHostOnly ? site.Host == Domain : IsWithin(site.Host, Domain)) && Covers(site.Path);

    public bool Replaces(StoredCookie old) => (Name, Domain, IsHostOnly, Path) == (old.Name, old.Domain, old.IsHostOnly, old.Path);

    /// <summary>Whether a server could take it for the other cookie.</summary>
    public bool Shadows(StoredCookie other) =>
        Name == other.Name && (IsWithin(Domain, other.Domain) || IsWithin(other.Domain, Domain)) && other.Covers(Path);

    /// <summary>As it stands in a <c>Cookie</c> header.</summary>
    public override string ToString() => _pair;

    private bool Covers(string path) =>
        path.StartsWith(Path, StringComparison.Ordinal) && (path.Length == Path.Length || Path[^1] == '/' || path[Path.Length] == '/');
}
