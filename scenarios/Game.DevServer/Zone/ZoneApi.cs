using Game.DevServer.Accounts;

namespace Game.DevServer.Zone;

internal sealed class ZoneApi(IGrainFactory grains, Tokens tokens, DevServerOptions options) : ZoneService.ZoneServiceBase
{
    private readonly IZoneGrain _zone = grains.GetGrain<IZoneGrain>(0);

    public override async Task<TeleportResponse> Teleport(TeleportRequest request, ServerCallContext context)
    {
        tokens.Caller(context);
        var (x, y) = (Limits.Range(request.X, 0, ZoneGrain.Size - 1, "x"), Limits.Range(request.Y, 0, ZoneGrain.Size - 1, "y"));
        return new() { Arrivals = await (options.ZoneLock ? _zone.TeleportAlone(x, y) : _zone.Teleport(x, y)) };
    }
}
