using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Routing;

namespace Game.DevServer.Admin;

/// <summary>The levers and gauges for someone with curl.</summary>
internal static class AdminEndpoints
{
    private const int LongestFreezeMs = 600_000;

    public static void MapAdmin(this IEndpointRouteBuilder routes)
    {
        routes.MapGet("/stats", (Counters counters) => counters.Read());
        routes.MapPost("/freeze", (int ms, Freezer freezer) =>
            freezer.Freeze(TimeSpan.FromMilliseconds(Limits.Range(ms, 1, LongestFreezeMs, "ms"))));
        routes.MapPost("/drop", (HttpContext http, Connections connections) => new { Dropped = connections.DropAll(http.Connection.Id) });
    }
}
