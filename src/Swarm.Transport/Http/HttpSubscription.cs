using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Errors;
using Swarm.Transport.Naming;

namespace Swarm.Transport.Http;

/// <summary>A request for an endless body, in the shape of a gRPC server stream, which is what a subscription reads.</summary>
internal sealed class HttpSubscription<T> : IAsyncStreamReader<T>, IObservedReader
{
    private readonly SubscriptionRequest _request;
    private Task<Metadata> _accepted = null!;
    private BodyMessages<T>? _messages;
    private volatile bool _isStopped;

    private HttpSubscription(SubscriptionRequest request) => _request = request;

    public T Current => _messages is { } messages ? messages.Current : throw new InvalidOperationException("Call MoveNext first.");

    public string Method => _request.Call?.Operation.Name ?? "";

    public int CurrentBytes => _messages?.CurrentBytes ?? 0;

    public long CurrentArrivedAt => _messages?.CurrentArrivedAt ?? 0;

    public bool EndWasExpected => _request.Call?.EndWasExpected == true;

    /// <param name="http">A bot's client.</param>
    /// <param name="request">It is sent at once.</param>
    /// <param name="mediaType">The only type that the answer may have, or null for any.</param>
    /// <param name="split">Cuts the plain body into messages.</param>
    /// <param name="kindOf">What follows the call's name in the name of a push.</param>
    public static AsyncServerStreamingCall<T> Start(
        HttpClient http,
        HttpRequestMessage request,
        string? mediaType,
        Func<Stream, CancellationToken, IAsyncEnumerable<T>> split,
        Func<T, string> kindOf)
    {
        var stream = new HttpSubscription<T>(new SubscriptionRequest(mediaType));
        request.Mark(SubscriptionRequest.Key, stream._request);
        stream._accepted = stream.Open(http.SendAsync(request, HttpCompletionOption.ResponseHeadersRead), split, kindOf);
        return new AsyncServerStreamingCall<T>(stream, stream._accepted, stream.GetStatus, static () => Metadata.Empty, stream.Stop);
    }

    public async Task<bool> MoveNext(CancellationToken cancellationToken)
    {
        await _accepted.WaitAsync(cancellationToken);
        return _messages is not null && await _messages.MoveNext(cancellationToken);
    }

    private async Task<Metadata> Open(
        Task<HttpResponseMessage> sending, Func<Stream, CancellationToken, IAsyncEnumerable<T>> split, Func<T, string> kindOf)
    {
        var response = await sending.ConfigureAwait(false);
        if (response.Content is EndlessContent body)
        {
            _messages = body.Subscribe(split, message => $"{Method} {kindOf(message)}");
            if (_isStopped)
            {
                Stop();
            }

            return Metadata.Empty;
        }

        // A success with no body is a stream that has ended: a 204 is how a server says that no more events will come.
        using (response)
        {
            return _request.Call is not { } call
                ? throw new InvalidOperationException("Only a bot's own HttpClient can subscribe. Use Connection.Http.")
                : response.IsSuccessStatusCode ? Metadata.Empty : throw call.Refusal(response).Cause!;
        }
    }

    private Status GetStatus() => _request.Call?.Ending?.ToStatus() ?? throw new InvalidOperationException($"{Method} has not ended.");

    private void Stop()
    {
        _isStopped = true;
        _request.Call?.Abandon(Endings.CancelledByCaller);
    }
}
