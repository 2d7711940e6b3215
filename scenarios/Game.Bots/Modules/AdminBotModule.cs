namespace Game.Bots;

/// <summary>What an operator can do to the backend. It needs a connection, but no login.</summary>
public interface IAdminBotModule : IBotModule
{
    /// <summary>Cuts every connection but this bot's, and returns how many.</summary>
    Task<int> DropConnections();

    Task ScheduleMatches(string queue, int count);

    Task<QueueStatus> GetQueueStatus(string queue, TimeSpan stuckAfter);

    /// <summary>How many rewards the backend has granted since it started.</summary>
    Task<long> CountRewards();
}

internal sealed class AdminBotModule(BotRuntime runtime) : BotClientModuleBase<AdminService.AdminServiceClient>(runtime), IAdminBotModule
{
    public async Task<int> DropConnections() => (await Client.DropConnectionsAsync(new())).Dropped;

    public async Task ScheduleMatches(string queue, int count) => await Client.ScheduleMatchesAsync(new() { Queue = queue, Count = count });

    public async Task<QueueStatus> GetQueueStatus(string queue, TimeSpan stuckAfter) =>
        await Client.GetQueueStatusAsync(new() { Queue = queue, StuckAfterMs = (int)stuckAfter.TotalMilliseconds });

    public async Task<long> CountRewards() => (await Client.CountRewardsAsync(new())).Granted;
}
