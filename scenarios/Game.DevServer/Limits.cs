namespace Game.DevServer;

/// <summary>The bounds that keep the backend's memory flat, however long the load lasts.</summary>
internal static class Limits
{
    public const int Accounts = 200_000;
    public const int TextLength = 200;
    public const int Friends = 200;
    public const int GroupSeats = 100;
    public const int PendingInvites = 16;
    public const int UnsentPushes = 4096;
    public const int QueuedMatches = 100_000;
    public const int ArenaSeats = 20;
    public const int ArenaPlayers = 20_000;

    /// <summary>How long the arena keeps an unused ticket, or the seat of a silent player.</summary>
    public static readonly TimeSpan ArenaPatience = TimeSpan.FromSeconds(10);

    /// <summary>How long an offline player's group seat, friends and rewards are kept.</summary>
    public static readonly TimeSpan OfflineMemory = TimeSpan.FromMinutes(1);

    public static string Text(string? text, string field) => text is { Length: > 0 and <= TextLength }
        ? text
        : throw new RefusedException(
            StatusCode.InvalidArgument, $"The {field} needs 1 to {TextLength} characters, not {text?.Length ?? 0}.");

    public static int Range(int value, int min, int max, string field) => value >= min && value <= max
        ? value
        : throw new RefusedException(StatusCode.InvalidArgument, $"The {field} must be from {min} to {max}, not {value}.");
}
