using System.Net;
using Swarm.Abstractions;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Http;

/// <summary>
/// A body that may never end, handed out with its call still open. Whoever reads it as a stream makes the call a subscription, timed to
/// its headers. Whoever buffers it, as a plain <c>GetAsync</c> does, gets an ordinary call, timed to the last byte and under its timeout.
/// </summary>
internal sealed class EndlessContent : HttpContent
{
    public const string EventStream = "text/event-stream";

    private static readonly string[] StreamedTypes =
    [
        EventStream, "application/x-ndjson", "application/jsonl", "application/json-seq", "application/stream+json",
        "multipart/x-mixed-replace",
    ];

    private readonly HttpCall _call;
    private readonly HttpResponseMessage _response;
    private readonly HttpContent _wire;
    private readonly string[] _codings;

    public EndlessContent(HttpCall call, HttpResponseMessage response)
    {
        (_call, _response, _wire, _codings) = (call, response, response.Content, ContentCoding.Of(response));
        ContentCoding.CopyHeaders(_wire, this, _codings);
        call.AwaitReader(response);
    }

    public static bool Suits(HttpResponseMessage response, SubscriptionRequest? subscription)
    {
        var headers = response.Content.Headers;
        if ((subscription is null && headers.NonValidated.Contains("Content-Length"))
            || !response.IsSuccessStatusCode || WholeBody.IsAbsent(response))
        {
            return false;
        }

        // Read by hand, since parsing the header would cost every chunked response an object.
        var header = RequestHeaders.ValueOf(headers, "Content-Type").AsSpan();
        var type = header[..(header.IndexOf(';') is >= 0 and var end ? end : header.Length)].Trim();
        if (subscription is not null)
        {
            return subscription.MediaType is not { } wanted || type.Equals(wanted, StringComparison.OrdinalIgnoreCase)
                ? true
                : throw new ConnectionException($"the answer has the type \"{BoundedText.Cut(type.ToString(), 100)}\", and not {wanted}");
        }

        foreach (var streamed in StreamedTypes)
        {
            if (type.Equals(streamed, StringComparison.OrdinalIgnoreCase))
            {
                return true;
            }
        }

        return false;
    }

    /// <summary>Makes the call a subscription, and starts reading.</summary>
    /// <param name="split">Cuts the plain body into messages.</param>
    /// <param name="nameOf">Gives a message's name as a push, or null if only its bytes are counted.</param>
    public BodyMessages<T> Subscribe<T>(Func<Stream, CancellationToken, IAsyncEnumerable<T>> split, Func<T, string?> nameOf)
    {
        _call.Accept();
        var messages = new BodyMessages<T>(_call, nameOf);

        // On the thread pool, where the loop inherits neither the caller's span nor its scheduler.
        ThreadPool.UnsafeQueueUserWorkItem(reader => _ = reader.Pump(_wire, _codings, split), messages, preferLocal: false);
        return messages;
    }

    /// <summary>Reads the body as an ordinary call's. False if the call counts as a subscription already.</summary>
    public async Task<bool> TryCopyWhole(Stream destination, CancellationToken cancellation)
    {
        if (!_call.TryBuffer())
        {
            return false;
        }

        using var link = _call.AbandonOn(cancellation);
        try
        {
            _response.Content = _wire;
            await WholeBody.Read(_call, _response).ConfigureAwait(false);
        }
        catch (Exception error)
        {
            _call.Fail(error);
        }

        await (_call.Error is { } failure ? throw failure : _response.Content).CopyToAsync(destination, cancellation).ConfigureAwait(false);
        return true;
    }

    /// <summary>Ends the call, unless it has ended.</summary>
    public void Close() => _call.Abandon(Endings.CancelledByCaller);

    protected override Task<Stream> CreateContentReadStreamAsync() => Task.FromResult<Stream>(new ChunkStream(this));

    protected override Stream CreateContentReadStream(CancellationToken cancellationToken) => new ChunkStream(this);

    protected override Task SerializeToStreamAsync(Stream stream, TransportContext? context) =>
        SerializeToStreamAsync(stream, context, CancellationToken.None);

    protected override Task SerializeToStreamAsync(Stream stream, TransportContext? context, CancellationToken cancellationToken) =>
        new ChunkStream(this).CopyToAsync(stream, cancellationToken);

    protected override bool TryComputeLength(out long length)
    {
        length = 0;
        return false;
    }

    protected override void Dispose(bool disposing)
    {
        Close();
        _wire.Dispose();
        base.Dispose(disposing);
    }
}
