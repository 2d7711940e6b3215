using System.Diagnostics;
using System.Text.Json;
using Grpc.Core;

namespace Swarm.Transport.Spans;

/// <summary>The attributes of OpenTelemetry's semantic conventions for clients and for gRPC.</summary>
internal static class SpanTags
{
    private static readonly string[] StatusNames =
        Array.ConvertAll(Enum.GetNames<StatusCode>(), JsonNamingPolicy.SnakeCaseUpper.ConvertName);

    /// <summary>A status as gRPC's specification writes it, such as <c>DEADLINE_EXCEEDED</c>.</summary>
    public static string NameOf(StatusCode code) => StatusNames[Enum.IsDefined(code) ? (int)code : (int)StatusCode.Unknown];

    public static Activity TagServer(this Activity span, Uri address, int port) =>
        span.SetTag("server.address", address.IdnHost).SetTag("server.port", address.Scheme == "memory" ? null : port);

    public static Activity TagGrpcCall(this Activity span, string method) =>
        span.SetTag("rpc.system.name", "grpc").SetTag("rpc.method", method);

    public static Activity TagGrpcStatus(this Activity span, StatusCode code) => span.SetTag("rpc.status_code", NameOf(code));
}
