using System.Net.ServerSentEvents;
using System.Runtime.CompilerServices;
using Grpc.Core;
using Swarm.Transport.Http;

namespace Swarm;

/// <summary>
/// Reads a REST response that does not end as a stream of pushes. Give the result to a subscription's <c>Start</c>. The request counts as
/// one call, timed to its headers, and a status other than 2xx fails it with an <see cref="HttpRequestException"/>.
/// </summary>
public static class HttpSubscriptionExtensions
{
    /// <summary>Opens a stream of server-sent events. Each is a push, named by the call and its type: <c>GET /events score</c>.</summary>
    /// <param name="http">A bot's client.</param>
    /// <param name="url">What to <c>GET</c>.</param>
    public static AsyncServerStreamingCall<ServerSentEvent> StreamEvents(this HttpClient http, string url) =>
        http.StreamEvents(new HttpRequestMessage(HttpMethod.Get, url));

    /// <inheritdoc cref="StreamEvents(HttpClient, string)" path="/summary"/>
    /// <param name="http">A bot's client.</param>
    /// <param name="request">A request with any method, headers and body.</param>
    public static AsyncServerStreamingCall<ServerSentEvent> StreamEvents(this HttpClient http, HttpRequestMessage request)
    {
        ArgumentNullException.ThrowIfNull(request);
        if (request.Headers.Accept.Count == 0)
        {
            request.Headers.Accept.Add(new(EndlessContent.EventStream));
        }

        return HttpSubscription<ServerSentEvent>.Start(http, request, EndlessContent.EventStream, ReadEvents, static push => push.Type);
    }

    /// <summary>Opens a body of lines, such as NDJSON. Each line with text is a push, named like <c>GET /watch message</c>.</summary>
    /// <param name="http">A bot's client.</param>
    /// <param name="url">What to <c>GET</c>.</param>
    public static AsyncServerStreamingCall<string> StreamLines(this HttpClient http, string url) =>
        http.StreamBody(new HttpRequestMessage(HttpMethod.Get, url), ReadLines);

    /// <summary>Opens a body of any other form. Each of its messages is a push, named like <c>GET /watch message</c>.</summary>
    /// <param name="http">A bot's client.</param>
    /// <param name="request">A request with any method, headers and body.</param>
    /// <param name="split">Cuts the unpacked body into messages. It runs on the thread pool, so it must not touch a bot's state.</param>
    public static AsyncServerStreamingCall<T> StreamBody<T>(
        this HttpClient http, HttpRequestMessage request, Func<Stream, CancellationToken, IAsyncEnumerable<T>> split)
    {
        ArgumentNullException.ThrowIfNull(request);
        ArgumentNullException.ThrowIfNull(split);
        return HttpSubscription<T>.Start(http, request, null, split, static _ => "message");
    }

    private static async IAsyncEnumerable<ServerSentEvent> ReadEvents(Stream body, [EnumeratorCancellation] CancellationToken cancellation)
    {
        var parser = SseParser.Create(body);
        await foreach (var item in parser.EnumerateAsync(cancellation).ConfigureAwait(false))
        {
            yield return new ServerSentEvent(item.EventType, item.Data, parser.LastEventId);
        }
    }

    private static async IAsyncEnumerable<string> ReadLines(Stream body, [EnumeratorCancellation] CancellationToken cancellation)
    {
        using var reader = new StreamReader(body);
        while (await reader.ReadLineAsync(cancellation).ConfigureAwait(false) is { } line)
        {
            if (line.Length > 0)
            {
                yield return line;
            }
        }
    }
}
