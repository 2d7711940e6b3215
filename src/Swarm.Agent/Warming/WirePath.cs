using System.Net.Security;
using System.Reflection;
using Swarm.Agent.Configuration;
using Swarm.Agent.Warming.Responders;

namespace Swarm.Agent.Warming;

/// <summary>What bots do in a rehearsal.</summary>
internal enum Traffic
{
    /// <summary>gRPC calls, or REST requests.</summary>
    Calls,

    /// <summary>Calls, and a subscription to pushes.</summary>
    Streams,

    /// <summary>The messages of a codec.</summary>
    Messages,
}

/// <summary>One path through the transport that a run will take.</summary>
/// <param name="Scheme">As in a target.</param>
/// <param name="Traffic">What goes over it.</param>
/// <param name="IsHttp2">Whether REST is to ask for HTTP/2.</param>
internal sealed record WirePath(string Scheme, Traffic Traffic, bool IsHttp2 = false)
{
    public bool IsRest => Scheme is "http" or "https";

    /// <param name="transport">Has the targets.</param>
    /// <param name="called">What the user's code calls, which tells of the endpoints that it will find by itself.</param>
    public static IEnumerable<WirePath> Of(TransportOptions transport, IReadOnlyCollection<MethodBase> called)
    {
        bool Uses(Type type, string? name = null) =>
            called.Any(method => method.DeclaringType!.Name == type.Name && (name ?? method.Name) == method.Name);
        var (opens, subscribes) = (Uses(typeof(BotConnection), nameof(BotConnection.Open)), Uses(typeof(StreamSubscription<>)));
        var schemes = TransportSettings.TargetsOf(transport).Select(target => target.Url.Scheme).ToList();
        if (opens && Uses(typeof(BotConnection), nameof(BotConnection.To)))
        {
            schemes.Add("udp");
        }

        if (Uses(typeof(HttpClient)) || Uses(typeof(BotConnection), nameof(BotConnection.CreateHttpHandler)))
        {
            schemes.AddRange([.. schemes.Where(scheme => scheme is "ws" or "wss").Select(scheme => scheme == "ws" ? "http" : "https")]);
        }

        var calls = subscribes ? Traffic.Streams : Traffic.Calls;
        return schemes.Distinct().SelectMany<string, WirePath>(scheme => scheme switch
        {
            "http" or "https" => [new(scheme, Traffic.Calls, transport.Http2)],
            "udp" => [new(scheme, Traffic.Messages)],
            "grpc" or "grpcs" => [new(scheme, calls)],
            "ws" or "wss" or "tcp" or "tcps" => opens ? [new(scheme, calls), new(scheme, Traffic.Messages)] : [new(scheme, calls)],

            // All that lies above the carrier is the same for one in memory, or of the user's own.
            _ => [new("tcp", calls)],
        });
    }

    public Responder StartResponder()
    {
        var isHttp2 = IsHttp2 || Scheme is "grpc" or "grpcs";
        var frames = new FrameEcho(endsCalls: Traffic != Traffic.Messages);
        return Scheme == "udp" ? Responder.OnUdp() : Responder.OnTcp(
            Scheme is "wss" or "tcps" or "https" or "grpcs" ? isHttp2 ? SslApplicationProtocol.Http2 : SslApplicationProtocol.Http11 : null,
            isHttp2 ? Http2Echo.Serve : IsRest ? Http1Echo.Serve : Scheme is "ws" or "wss" ? frames.OverWebSocket : frames.OverTcp);
    }
}
