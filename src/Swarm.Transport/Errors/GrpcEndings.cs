using Grpc.Core;
using Swarm.Abstractions;

namespace Swarm.Transport.Errors;

/// <summary>Translates between endings and the statuses that gRPC's callers see.</summary>
internal static class GrpcEndings
{
    /// <summary>Any status but OK is an error. Only the call knows whether a <c>DeadlineExceeded</c> is a timeout.</summary>
    public static Ending Of(Status status) => status.StatusCode == StatusCode.OK ? Ending.Ok : new Refusal(status);

    public static Status ToStatus(this Ending ending) => new(CodeOf(ending), ending.Detail, ending.Cause);

    /// <param name="ending">Any but a success.</param>
    /// <param name="callName">Null for a connection's own exception.</param>
    /// <param name="trailers">What the server sent beside its status.</param>
    public static RpcException ToRpcException(this Ending ending, string? callName = null, Metadata? trailers = null)
    {
        var detail = string.IsNullOrEmpty(ending.Detail) ? "" : $": {BoundedText.Cut(ending.Detail, 1000)}";
        var message = callName is null ? ending.Detail : $"{callName} failed with {CodeOf(ending)}{detail}";
        return new RpcException(ending.ToStatus(), trailers ?? Metadata.Empty, message);
    }

    private static StatusCode CodeOf(Ending ending) => (ending as Refusal)?.StatusCode ?? ending.Kind switch
    {
        EndingKind.Ok => StatusCode.OK,
        EndingKind.Failed => StatusCode.Internal,
        EndingKind.Unreachable or EndingKind.ConnectTimedOut or EndingKind.Dropped => StatusCode.Unavailable,
        EndingKind.TimedOut => StatusCode.DeadlineExceeded,
        _ => StatusCode.Cancelled,
    };

    private sealed record Refusal : Ending
    {
        public Refusal(Status status)
            : base(EndingKind.Failed, status.Detail, status.DebugException) =>
            (StatusCode, Code) = (status.StatusCode, status.StatusCode.ToString());

        public StatusCode StatusCode { get; }
    }
}
