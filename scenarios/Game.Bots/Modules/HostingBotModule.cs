namespace Game.Bots;

public interface IHostingBotModule : IBotModule
{
    /// <summary>The match that the server has been handed and has not reported yet.</summary>
    Match? Match { get; }

    StreamSubscription<HostingUpdate> Subscription { get; }

    Task Register(string queue);

    Task<MatchResult> ReportResult(PlayerId winner);
}

internal sealed class HostingBotModule : BotClientModuleBase<HostingService.HostingServiceClient>, IHostingBotModule
{
    public HostingBotModule(BotRuntime runtime)
        : base(runtime)
    {
        Subscription = new StreamSubscription<HostingUpdate>(runtime);
        Subscription.Listen(update => Match = update.Assigned);
    }

    public Match? Match { get; private set; }

    public StreamSubscription<HostingUpdate> Subscription { get; }

    public Task Register(string queue)
    {
        Match = null;
        return Subscription.Start(Client.Register(new() { Queue = queue }));
    }

    public async Task<MatchResult> ReportResult(PlayerId winner)
    {
        var match = Match ?? throw new InvalidOperationException($"{Runtime.Name} has no match to report. Wait for one first.");
        var result = new MatchResult { MatchId = match.Id, Winner = winner };
        await Client.ReportResultAsync(result);
        await Runtime.WaitUntil(() => Match?.Id != match.Id, description: "result accepted");
        return result;
    }
}
