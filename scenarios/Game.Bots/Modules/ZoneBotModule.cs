namespace Game.Bots;

public interface IZoneBotModule : IBotModule
{
    /// <summary>Moves the player to a cell, each coordinate from 0 to 63.</summary>
    /// <param name="x">The cell's column.</param>
    /// <param name="y">The cell's row.</param>
    /// <param name="timeout">When the player gives up; the run's call timeout if null.</param>
    Task<TeleportResponse> Teleport(int x, int y, TimeSpan? timeout = null);
}

internal sealed class ZoneBotModule(BotRuntime runtime) : BotClientModuleBase<ZoneService.ZoneServiceClient>(runtime), IZoneBotModule
{
    public async Task<TeleportResponse> Teleport(int x, int y, TimeSpan? timeout = null) =>
        await Client.TeleportAsync(new() { X = x, Y = y }, deadline: Runtime.Time.GetUtcNow().UtcDateTime + timeout);
}
