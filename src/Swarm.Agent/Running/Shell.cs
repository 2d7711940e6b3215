namespace Swarm.Agent.Running;

/// <summary>Spells the words of a command for the shell that it will be pasted into.</summary>
/// <param name="IsWindows">For PowerShell, in a form that cmd reads too wherever there is one. Otherwise for a POSIX shell.</param>
internal sealed record Shell(bool IsWindows)
{
    public static Shell Here { get; } = new(OperatingSystem.IsWindows());

    // To PowerShell, a comma makes a list and an at sign names a variable.
    private string PlainSigns => IsWindows ? @"-_./:=+%\" : "-_./:=+%,@";

    /// <summary>The first word. PowerShell would only print one that is in quotes.</summary>
    public string Program(string path) => IsWindows && !IsPlain(path) ? $"& {Quote(path)}" : Quote(path);

    public string Quote(string word) =>
        IsPlain(word) ? word
        : !IsWindows ? $"'{word.Replace("'", @"'\''", StringComparison.Ordinal)}'"
        : word.AsSpan().ContainsAny("$`\"") || word.EndsWith('\\') ? $"'{word.Replace("'", "''", StringComparison.Ordinal)}'"
        : $"\"{word}\"";

    private bool IsPlain(string word) =>
        word.Length > 0 && word.All(letter => char.IsAsciiLetterOrDigit(letter) || PlainSigns.Contains(letter, StringComparison.Ordinal));
}
