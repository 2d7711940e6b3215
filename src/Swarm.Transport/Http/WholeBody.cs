using System.Net;
using System.Runtime.CompilerServices;
using Swarm.Abstractions;

namespace Swarm.Transport.Http;

/// <summary>Reads a response to its last byte, unpacks it, and ends its call.</summary>
internal static class WholeBody
{
    /// <summary>Whether a response has no body, though it may state the length of one.</summary>
    public static bool IsAbsent(HttpResponseMessage response) =>
        response.RequestMessage?.Method == HttpMethod.Head || response.StatusCode is HttpStatusCode.NoContent or HttpStatusCode.NotModified;

    /// <summary>False if the call had been abandoned, and its error says why.</summary>
    [AsyncMethodBuilder(typeof(PoolingAsyncValueTaskMethodBuilder<>))]
    public static async ValueTask<bool> Read(HttpCall call, HttpResponseMessage response)
    {
        var (limit, isAbsent) = (call.Runtime.Options.MaxFrameBytes, IsAbsent(response));
        await response.Content.LoadIntoBufferAsync(isAbsent ? int.MaxValue : limit, call.Cancellation).ConfigureAwait(false);

        // What follows is the bot's own work, and no part of the backend's time. Only the delay of a fault is added.
        var arrivedAt = call.ArrivedAt - call.InjectedDelay;
        var wireBytes = isAbsent ? 0 : response.Content.Headers.ContentLength ?? 0;
        if (wireBytes > 0 && ContentCoding.Of(response) is { Length: > 0 } codings)
        {
            await ContentCoding.Unpack(response, codings, limit, call.Cancellation).ConfigureAwait(false);
        }

        call.Bot.RememberSecretsIn(response);
        await call.Travel(MessageKind.Reply, wireBytes).ConfigureAwait(false);
        var reply = call.Runtime.Classifier.ReadsHttp
            ? new HttpReply(response, await response.Content.ReadAsByteArrayAsync(call.Cancellation).ConfigureAwait(false))
            : null;
        return call.TryComplete(response, wireBytes, reply, arrivedAt + call.InjectedDelay);
    }
}
