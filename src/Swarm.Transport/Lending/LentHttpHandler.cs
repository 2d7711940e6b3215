using Swarm.Abstractions;
using Swarm.Transport.Http;

namespace Swarm.Transport.Lending;

/// <summary>
/// What a library is given for its HTTP requests. The bot owns all that lies behind it, so the library may dispose it, as most do.
/// </summary>
/// <param name="bot">Whose requests they are.</param>
/// <param name="sockets">Takes the requests that speak in both directions for long.</param>
/// <param name="calls">The bot's own handler, in which each request is a call.</param>
internal sealed class LentHttpHandler(BotWire bot, LentSockets sockets, HttpMessageInvoker calls) : HttpMessageHandler
{
    protected override async Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, CancellationToken cancellationToken)
    {
        request.RequestUri = sockets.BehindRelay(request.RequestUri!);
        if (IsDuplex(request))
        {
            return await sockets.Duplex.SendAsync(request, cancellationToken).ConfigureAwait(false);
        }

        request.Options.Set(HttpCall.OfLibrary, true);
        var response = await calls.SendAsync(request, cancellationToken).ConfigureAwait(false);
        bot.NoteLentReply();
        return response;
    }

    // A WebSocket's upgrade, on HTTP/1.1 or HTTP/2, or gRPC.
    private static bool IsDuplex(HttpRequestMessage request) =>
        request.Headers.NonValidated.Contains("Upgrade") || request.Method == HttpMethod.Connect
        || request.Content?.Headers.ContentType?.MediaType?.StartsWith("application/grpc", StringComparison.OrdinalIgnoreCase) == true;
}
