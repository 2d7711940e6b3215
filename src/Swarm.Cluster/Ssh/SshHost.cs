using System.Globalization;
using System.Text.RegularExpressions;

namespace Swarm.Cluster.Ssh;

/// <summary>A machine as <c>--ssh</c> names it.</summary>
/// <param name="User">Null leaves it to the user's SSH configuration.</param>
/// <param name="Host">A name, an address, or an alias of that configuration.</param>
/// <param name="Port">Null leaves it to that configuration.</param>
internal sealed partial record SshHost(string? User, string Host, int? Port)
{
    private const int LongestLabel = 48;

    /// <summary>What follows <c>ssh</c> and its options to reach it.</summary>
    public IReadOnlyList<string> Arguments =>
        [.. Port is { } port ? ["-p", port.ToString(CultureInfo.InvariantCulture)] : Array.Empty<string>(), UserPrefix + Host];

    /// <summary>Fit to be part of an agent's name.</summary>
    public string Label => string.Concat((this with { User = null }).ToString().Take(LongestLabel)
        .Select(letter => char.IsLetterOrDigit(letter) || letter is '.' or '_' ? letter : '-'));

    private string UserPrefix => User is null ? "" : $"{User}@";

    public static IReadOnlyList<SshHost> ParseList(string text) =>
        text.Split(',', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries) is { Length: > 0 } hosts
            ? [.. hosts.Select(Parse)]
            : throw new FormatException("names no machine. Write it like load1,load2.");

    public override string ToString() => UserPrefix + (Port is null ? Host
        : Host.Contains(':', StringComparison.Ordinal) ? $"[{Host}]:{Port}"
        : $"{Host}:{Port}");

    // A name that began with a hyphen would be an option of ssh, and a ProxyCommand hands names to a shell.
    private static SshHost Parse(string text)
    {
        var parts = Form().Match(text).Groups;
        int? port = parts["port"].Success ? int.Parse(parts["port"].Value, CultureInfo.InvariantCulture) : null;
        return parts["host"].Success && port is null or (> 0 and <= ushort.MaxValue)
            ? new SshHost(parts["user"].Success ? parts["user"].Value : null, parts["host"].Value, port)
            : throw new FormatException(
                $"\"{Password().Replace(text, ":***@")}\" is not a machine. Write it like load1, user@10.0.0.5, load1:2222 or "
                + "[fd00::5]:2222. Anything more belongs in your SSH configuration, under a Host name.");
    }

    [GeneratedRegex(
        """
        ^(ssh://)?
        ((?<user>\w[\w.@+-]*)@)?
        ( ( (?<host>\w[\w.+-]*) | \[(?<host>[0-9a-fA-F:.]+(%[\w.-]+)?)\] ) (:(?<port>[0-9]{1,5}))?
        | (?<host>[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*(%[\w.-]+)?) )
        /?\z
        """,
        RegexOptions.IgnorePatternWhitespace | RegexOptions.ExplicitCapture)]
    private static partial Regex Form();

    [GeneratedRegex(":(?!//).*@")]
    private static partial Regex Password();
}
