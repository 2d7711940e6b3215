using System.Text.Json.Serialization;

namespace Swarm.Results;

/// <summary>
/// What an iteration, and the <c>SetUp</c> before it, drew from the blackboard. Rows are kept by index: they may hold secrets.
/// </summary>
internal sealed record BlackboardDraws(
    IReadOnlyList<Draw> SetUp, IReadOnlyList<Draw> Iteration, [property: JsonPropertyName("company")] PartnerCounts Partners);

/// <summary>How many other instances took part, as far as one instance can tell.</summary>
/// <param name="RoleRound">The most instances that one round of its roles has.</param>
/// <param name="Barrier">The size of its largest barrier.</param>
/// <param name="Tickets">How many tickets it placed or asked for.</param>
internal readonly record struct PartnerCounts(long RoleRound, int Barrier, long Tickets);

/// <summary>A turn of a role list, a counter's value or a row's index.</summary>
internal sealed record Draw(string Source, long Value);

/// <summary>Registered as a service, gives <paramref name="Draws"/> back to the instance of that name.</summary>
internal sealed record BlackboardReplay(string Instance, BlackboardDraws Draws);
