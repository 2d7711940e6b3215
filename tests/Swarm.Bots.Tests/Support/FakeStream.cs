using Grpc.Core;
using Swarm.Abstractions;

namespace Swarm.Bots.Tests.Support;

/// <summary>A stream that delivers through the bot's inbox, as a transport does.</summary>
internal sealed class FakeStream(BotContext bot) : IAsyncStreamReader<string>, IObservedReader
{
    private readonly TaskCompletionSource<Metadata> _accepted = new();
    private TaskCompletionSource<bool> _next;

    public string Current { get; private set; }

    public string Method => "test.Feed/Subscribe";

    public int CurrentBytes => Current.Length;

    public long CurrentArrivedAt { get; private set; }

    public bool EndWasExpected { get; set; }

    public bool IsDisposed { get; private set; }

    public AsyncServerStreamingCall<string> Call =>
        new(this, _accepted.Task, () => Status.DefaultSuccess, () => [], () => IsDisposed = true);

    public Task<bool> MoveNext(CancellationToken cancellationToken) => (_next = new()).Task;

    public void Accept() => bot.Inbox.Post(() => _accepted.SetResult([]));

    public void Push(string message)
    {
        var arrivedAt = bot.Time.GetTimestamp();
        bot.Inbox.Post(() =>
        {
            (Current, CurrentArrivedAt) = (message, arrivedAt);
            _next.TrySetResult(true);
        });
    }

    public void Break() => bot.Inbox.Post(() => _next.SetException(new RpcException(new Status(StatusCode.Internal, "boom"))));

    public Task Reply()
    {
        var reply = new TaskCompletionSource();
        bot.Inbox.Post(reply.SetResult);
        return reply.Task;
    }
}
