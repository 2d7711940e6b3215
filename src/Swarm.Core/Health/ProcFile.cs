namespace Swarm.Core.Health;

/// <summary>Reads what Linux tells in <c>/proc</c>.</summary>
internal static class ProcFile
{
    /// <summary>Null on another system, or if the file cannot be read.</summary>
    public static T? Read<T>(Func<T?> read)
    {
        try
        {
            return OperatingSystem.IsLinux() ? read() : default;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // Reading takes a descriptor too, and there may be none left.
            return default;
        }
    }
}
