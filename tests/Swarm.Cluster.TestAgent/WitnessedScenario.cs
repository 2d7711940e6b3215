namespace Swarm.Cluster.TestAgent;

/// <summary>Tells a server what it does, so that a test need not take Swarm's word for it.</summary>
public abstract class WitnessedScenario : ScenarioBase
{
    private static readonly HttpClient Http = new(new SocketsHttpHandler { UseProxy = false });

    [ScenarioOption("The server to tell, if any.")]
    public string Witness { get; set; } = "";

    protected Task Tell(long number, long value) =>
        Witness.Length == 0 ? Task.CompletedTask : Http.GetStringAsync($"{Witness}{Environment.ProcessId}/{number}/{value}");
}
