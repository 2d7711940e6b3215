namespace Swarm.Bots.Libraries;

/// <summary>The result of a call whose task has none.</summary>
internal sealed class NoReply
{
    private NoReply()
    {
    }
}
