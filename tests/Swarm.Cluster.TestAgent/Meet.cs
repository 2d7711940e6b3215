namespace Swarm.Cluster.TestAgent;

/// <summary>Groups of four. The leader tells of each ticket that it took, and of the process that it came from.</summary>
public sealed class Meet : WitnessedScenario
{
    [ScenarioOption("The pause before each iteration, in milliseconds.")]
    public int PauseMs { get; set; } = 100;

    public override async Task Run(ISwarmAgent swarm)
    {
        await swarm.Think(TimeSpan.FromMilliseconds(PauseMs));
        if (await swarm.Blackboard.RoundRobinRole(true, false, false, false))
        {
            var seats = await swarm.Blackboard.Tickets.TryGetTickets<Seat>(3).ThrowIfTicketIsNull();
            swarm.Metrics.Count("tickets", seats.Count);
            await Task.WhenAll(seats.Select(seat => Tell(seat.Iteration, seat.Process)));
        }
        else
        {
            var ticket = await swarm.Blackboard.Tickets.PlaceTicket(new Seat(swarm.Iteration, Environment.ProcessId));
            await ticket.WaitUntilTaken();
        }
    }

    private sealed record Seat(long Iteration, int Process) : SwarmTicketBase;
}
