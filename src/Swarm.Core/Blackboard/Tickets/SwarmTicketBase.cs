using System.Text.Json.Serialization;

namespace Swarm;

/// <summary>What one instance leaves on the blackboard for another. Derive a plain record that System.Text.Json can copy.</summary>
public abstract record SwarmTicketBase
{
    /// <summary>The instance that placed it, such as <c>GroupByTickets#3</c>. It is empty until the ticket has been taken.</summary>
    [JsonIgnore]
    public string Owner { get; internal set; } = "";
}
