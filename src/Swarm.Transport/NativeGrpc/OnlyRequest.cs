using System.Net;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.NativeGrpc;

/// <summary>The body of a server-streaming call, which tells the call when it has been sent.</summary>
internal sealed class OnlyRequest(ClientCall call, byte[] message) : HttpContent
{
    protected override Task SerializeToStreamAsync(Stream stream, TransportContext? context) =>
        SerializeToStreamAsync(stream, context, CancellationToken.None);

    protected override async Task SerializeToStreamAsync(Stream stream, TransportContext? context, CancellationToken cancellationToken)
    {
        await stream.WriteAsync(message, cancellationToken).ConfigureAwait(false);
        call.OnStartSent();
    }

    protected override bool TryComputeLength(out long length)
    {
        length = message.Length;
        return true;
    }
}
