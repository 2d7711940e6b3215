namespace Game.Bots;

/// <summary>A match server: it registers with the backend, is handed matches, and reports their results.</summary>
public sealed class DedicatedServer(BotRuntime runtime) : GameBot(runtime)
{
    public IHostingBotModule Hosting { get; } = runtime.AddModule<IHostingBotModule, HostingBotModule>();

    /// <summary>Connects, logs in, and offers to host the matches of <paramref name="queue"/>.</summary>
    public async Task Register(string queue)
    {
        await Account.Login();
        await Hosting.Register(queue);
    }

    /// <summary>Waits to be handed a match, lets it last for <paramref name="length"/>, and reports a random winner.</summary>
    public async Task<MatchResult> PlayMatch(TimeSpan length)
    {
        await WaitUntil(() => Hosting.Match is not null);
        var players = Hosting.Match!.Players;
        await Task.Delay(length, Runtime.Time);
        return await Hosting.ReportResult(winner: players[Runtime.Random.Next(players.Count)]);
    }
}
