using Game.DevServer.Matches;

namespace Game.DevServer.Admin;

internal sealed class AdminApi(IGrainFactory grains, Connections connections, Counters counters) : AdminService.AdminServiceBase
{
    private readonly IMatchmakerGrain _matchmaker = grains.GetGrain<IMatchmakerGrain>(0);

    public override Task<DropConnectionsResponse> DropConnections(DropConnectionsRequest request, ServerCallContext context) =>
        Task.FromResult(new DropConnectionsResponse { Dropped = connections.DropAll(except: context.GetHttpContext().Connection.Id) });

    public override async Task<ScheduleMatchesResponse> ScheduleMatches(ScheduleMatchesRequest request, ServerCallContext context)
    {
        await _matchmaker.Schedule(Limits.Text(request.Queue, "queue"), Limits.Range(request.Count, 1, Limits.QueuedMatches, "count"));
        return new();
    }

    public override async Task<QueueStatus> GetQueueStatus(GetQueueStatusRequest request, ServerCallContext context)
    {
        var (waiting, running, stuck, finished) = await _matchmaker.Status(request.Queue, TimeSpan.FromMilliseconds(request.StuckAfterMs));
        return new() { Waiting = waiting, Running = running, Stuck = stuck, Finished = finished };
    }

    public override Task<CountRewardsResponse> CountRewards(CountRewardsRequest request, ServerCallContext context) =>
        Task.FromResult(new CountRewardsResponse { Granted = counters.Read().RewardsGranted });
}
