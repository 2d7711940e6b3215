using Game.DevServer.Admin;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Routing;

namespace Game.DevServer.Hosting;

/// <summary>What <see cref="CallInterceptor"/> does, for REST.</summary>
internal sealed class RestFilter(Counters counters) : IEndpointFilter
{
    public async ValueTask<object?> InvokeAsync(EndpointFilterInvocationContext context, EndpointFilterDelegate next)
    {
        var http = context.HttpContext;
        counters.CallBegan($"{http.Request.Method} {(http.GetEndpoint() as RouteEndpoint)?.RoutePattern.RawText}");
        try
        {
            return await next(context);
        }
        catch (RefusedException refusal)
        {
            return Results.Problem(refusal.Message, statusCode: refusal.Code switch
            {
                StatusCode.Unauthenticated => StatusCodes.Status401Unauthorized,
                StatusCode.NotFound => StatusCodes.Status404NotFound,
                StatusCode.Unavailable => StatusCodes.Status503ServiceUnavailable,
                _ => StatusCodes.Status400BadRequest,
            });
        }
    }
}
