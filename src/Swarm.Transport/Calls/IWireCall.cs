using Grpc.Core;

namespace Swarm.Transport.Calls;

/// <summary>A transport's own state for a call, from which metadata is built only for callers that ask for it.</summary>
internal interface IWireCall
{
    Metadata? Headers { get; }

    Metadata? Trailers { get; }
}
