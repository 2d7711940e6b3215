using Game.DevServer.Admin;

namespace Game.DevServer.Ping;

internal sealed class PingApi(Freezer freezer) : PingService.PingServiceBase
{
    public override async Task<PingMessage> Ping(PingMessage request, ServerCallContext context)
    {
        await freezer.Thawed;
        return request;
    }
}
