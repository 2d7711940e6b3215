namespace Game.DevServer.Admin;

/// <summary>What the backend has counted since it started, to hold Swarm's figures against.</summary>
/// <param name="Calls">Calls begun, under Swarm's names: <c>game.PingService/Ping</c>, <c>GET /users/{id}</c>.</param>
/// <param name="GroupsBySize">Groups by the most members that they ever had.</param>
/// <param name="RewardsGranted">Rewards for matches and quests.</param>
/// <param name="CoinsGranted">The sum of those rewards.</param>
/// <param name="OpenConnections">TCP connections that are open now.</param>
public sealed record ServerStats(
    IReadOnlyDictionary<string, long> Calls,
    IReadOnlyDictionary<int, long> GroupsBySize,
    long RewardsGranted,
    long CoinsGranted,
    int OpenConnections);
