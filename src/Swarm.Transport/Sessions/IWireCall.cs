using Grpc.Core;

namespace Swarm.Transport.Sessions;

/// <summary>A transport's own state for a call, from which metadata is built only for callers that ask for it.</summary>
internal interface IWireCall
{
    Metadata? Headers => null;

    Metadata? Trailers => null;

    /// <summary>Takes any step of the call after its start.</summary>
    void Take(in OutgoingFrame frame);
}
