using System.Net;
using Grpc.Core;

namespace Swarm.Transport.NativeGrpc;

/// <summary>
/// Tells a refused stream from an accepted one. A refusal is a status in the place of the response headers, and Grpc.Net.Client hands
/// those out with the status taken off. Only calls that ask pay for the check, and the mark never leaves the process.
/// </summary>
internal sealed class RefusalMarker(HttpMessageHandler inner) : DelegatingHandler(inner)
{
    private const string Mark = "swarm-refusal";

    public static CallOptions Ask(CallOptions options) => options.WithHeaders([.. options.Headers ?? Metadata.Empty, new(Mark, "")]);

    public static bool IsRefusal(Metadata responseHeaders) => responseHeaders.Get(Mark) is not null;

    protected override Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, CancellationToken cancellationToken) =>
        request.Headers.Remove(Mark) ? MarkRefusal(base.SendAsync(request, cancellationToken)) : base.SendAsync(request, cancellationToken);

    private static async Task<HttpResponseMessage> MarkRefusal(Task<HttpResponseMessage> pending)
    {
        var response = await pending.ConfigureAwait(false);
        if (response.StatusCode != HttpStatusCode.OK || response.Headers.Contains(GrpcHeaders.StatusName))
        {
            response.Headers.Add(Mark, "1");
        }

        return response;
    }
}
