namespace Swarm.Cluster.TestAgent;

/// <summary>Tells of each account that it draws.</summary>
public sealed class LogIn : WitnessedScenario
{
    [ScenarioOption("A CSV or JSON Lines file of accounts.")]
    public string AccountsFile { get; set; } = "accounts.csv";

    private Feed<Account> Accounts => new(AccountsFile, FeedMode.Unique);

    public override async Task Run(ISwarmAgent swarm)
    {
        var account = await swarm.Blackboard.NextRow(Accounts);
        await Tell(swarm.Iteration, account.Level);
    }

    private sealed record Account(string UserName, int Level, string Region = "eu");
}
