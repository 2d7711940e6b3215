namespace Swarm.Abstractions;

/// <summary>The call of a client library that the running code belongs to. It flows with the library's awaits.</summary>
internal static class EnclosingCall
{
    private static readonly AsyncLocal<IEnclosingCall?> Flowing = new();

    public static IEnclosingCall? Current
    {
        get => Flowing.Value;
        set => Flowing.Value = value;
    }

    /// <summary>Null if the call has ended: a read loop that a library started in its connect keeps that call for ever.</summary>
    public static IEnclosingCall? Of(BotContext bot) => Current is { IsPending: true } call && call.Owner == bot ? call : null;
}
