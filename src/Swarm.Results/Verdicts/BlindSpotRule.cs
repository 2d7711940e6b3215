namespace Swarm.Results;

/// <summary>Rule 6: a run whose faults had nothing to act on cannot tell how the backend fares under them.</summary>
internal static class BlindSpotRule
{
    private const string LendSockets =
        "give the library the bot's sockets, with BotConnection.CreateHttpHandler, OpenWebSocket, OpenStream or Relay";

    /// <param name="agents">Each has the facts of its own bots.</param>
    /// <param name="hasFailures">A failure stands, whatever the faults missed, and may be why nothing was sent.</param>
    public static IEnumerable<Notice> Judge(IReadOnlyList<AgentRecord> agents, bool hasFailures) => agents
        .SelectMany(agent => agent.Latest?.Faults ?? [])
        .GroupBy(reach => reach.Bot)
        .OrderBy(same => same.Key, StringComparer.Ordinal)
        .Select(Describe)
        .Append(DescribeDatagrams([.. agents.SelectMany(agent => agent.Latest?.Faults ?? [])]))
        .OfType<string>()
        .Select(text => new Notice(hasFailures ? NoticeKind.Warning : NoticeKind.Invalid, text));

    // Over all classes of bot, since a game's lobby has no datagrams even where its matches do.
    private static string? DescribeDatagrams(FaultReach[] bots) =>
        bots.Any(reach => reach.NeedsDatagrams) && !bots.Any(reach => reach.HadDatagrams)
            ? "Loss, duplicates or reordering were asked for, but no datagram passed through Swarm, and they leave TCP alone. Open a "
                + "udp:// address with a codec, or give a library BotConnection.Relay. For a bad line on TCP, use --latency and --jitter."
            : null;

    private static string? Describe(IGrouping<string, FaultReach> bots)
    {
        if (!bots.Any(reach => reach.HadMessages) && bots.Any(reach => reach.NeedsMessages || reach.NeedsSockets))
        {
            return bots.Key.Length == 0
                ? "Network faults or delays were asked for, but the run spawned no bot for them to act on. Put the client in a bot."
                : $"Network faults or delays were asked for, but nothing of {bots.Key} passed through Swarm for them to act on. Make its "
                    + $"library's calls with Runtime.Call or Runtime.Wrap, or {LendSockets}.";
        }

        var library = bots.Select(reach => reach.LibraryWithOwnSockets).Min(StringComparer.Ordinal);
        var blind = !bots.Any(reach => reach.HadSockets) ? bots.Key : library is null ? null : $"the library \"{library}\" of {bots.Key}";
        return bots.Any(reach => reach.NeedsSockets) && blind is not null
            ? $"A fault that acts on connections was asked for, such as a drop or a bandwidth, but {blind} had none of Swarm's. "
                + $"To test that, {LendSockets}."
            : null;
    }
}
