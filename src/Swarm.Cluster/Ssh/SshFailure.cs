namespace Swarm.Cluster.Ssh;

/// <summary>Says why a session ended before its machine was ready, and what to do about it.</summary>
internal static class SshFailure
{
    private const int FailureOfSsh = 255;
    private const int NotFound = 127;
    private const int MaxQuoted = 6;

    /// <param name="host">The machine.</param>
    /// <param name="exitCode">That of ssh, which is the remote shell's unless ssh itself failed.</param>
    /// <param name="lines">What ssh and the machine printed.</param>
    public static string Explain(SshHost host, int? exitCode, IReadOnlyList<string> lines)
    {
        bool Says(string text) => lines.Any(line => line.Contains(text, StringComparison.OrdinalIgnoreCase));
        string Quote(IEnumerable<string> some) => string.Join(" ", some.Select(line => line.TrimEnd('.') + "."));
        var byHand = $"\"ssh {string.Join(' ', host.Arguments)}\"";
        var last = lines.Count > 0 ? Quote(lines.TakeLast(MaxQuoted)) : "The connection was closed.";
        return exitCode switch
        {
            FailureOfSsh when Says("IDENTIFICATION HAS CHANGED") =>
                $"The host key of {host} has changed, so it may not be the machine that you know. "
                + Quote(lines.Where(line => line.StartsWith("Offending", StringComparison.Ordinal)))
                + $" If you know why, remove the old key with \"ssh-keygen -R\", and accept the new one with {byHand}.",
            FailureOfSsh when Says("Host key verification failed") =>
                $"The host key of {host} is not known, and Swarm accepts none by itself. Check and accept it once with {byHand}. {last}",
            FailureOfSsh when Says("Permission denied (") =>
                $"{host} refused the login: {last} Swarm cannot ask for a password or passphrase, so add your key with \"ssh-add\".",
            FailureOfSsh => $"{host} cannot be reached: {last} Check that {byHand} works.",
            NotFound when Says("ssh: not found") => "--ssh needs the program ssh, and there is none on the PATH. Install OpenSSH's client.",
            _ => $"{host} could not start the program: {Quote(lines)} "
                + "A machine needs Linux or macOS, sh, tar and gzip, and a home folder with room for the build.",
        };
    }
}
