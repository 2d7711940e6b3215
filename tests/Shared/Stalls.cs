using System.Text.RegularExpressions;

namespace Swarm.Tests.Shared;

/// <summary>For runs on the real machine, which are rightly invalid if they have measured that it stalled.</summary>
internal static partial class Stalls
{
    /// <summary>The exit code that the run's other reasons give. It is the run's own unless one of its reasons is a stall.</summary>
    public static int ExitCodeApartFrom(int exitCode, IReadOnlyList<string> reasons) =>
        exitCode != 3 || !reasons.Any(Stall().IsMatch) ? exitCode
        : reasons.All(Stall().IsMatch) ? 0
        : 1;

    [GeneratedRegex(@"^(Swarm|Agent \S+) (stood still for .*, as a process does|was too late for .* ticks|started iterations up to)")]
    private static partial Regex Stall();
}
