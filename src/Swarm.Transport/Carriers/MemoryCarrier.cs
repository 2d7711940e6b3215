using System.Collections.Concurrent;
using System.Threading.Channels;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Carriers;

/// <summary>One end of a connection inside the process, for <c>memory://NAME</c>. It uses no socket, port or descriptor.</summary>
internal sealed class MemoryCarrier(Channel<byte[]> incoming, Channel<byte[]> outgoing, int maxFrameBytes) : IFrameCarrier
{
    private const int MaxFramesInFlight = 64;

    private static readonly ConcurrentDictionary<string, Listener> Listeners = new(StringComparer.OrdinalIgnoreCase);

    /// <summary>Hands the server's end of each new connection to <paramref name="accept"/>, until the result is disposed.</summary>
    public static IDisposable Listen(string name, int maxFrameBytes, Action<IFrameCarrier> accept)
    {
        var listener = new Listener(name, maxFrameBytes, accept);
        return Listeners.TryAdd(name, listener)
            ? listener
            : throw new InvalidOperationException($"A server already listens at memory://{name}. Give this one another name.");
    }

    public static IFrameCarrier Connect(string name, int maxFrameBytes)
    {
        var listener = Listeners.GetValueOrDefault(name) ?? throw new ConnectionException("no server in this process listens there");
        var (up, down) = (Channel.CreateBounded<byte[]>(MaxFramesInFlight), Channel.CreateBounded<byte[]>(MaxFramesInFlight));
        listener.Accept(new MemoryCarrier(up, down, listener.MaxFrameBytes));
        return new MemoryCarrier(down, up, maxFrameBytes);
    }

    public ValueTask Send(ReadOnlyMemory<byte> frame, bool asText) => outgoing.Writer.WriteAsync(frame.ToArray());

    public async Task Receive(Func<ReadOnlyMemory<byte>, ValueTask> onFrame)
    {
        while (await incoming.Reader.WaitToReadAsync().ConfigureAwait(false))
        {
            while (incoming.Reader.TryRead(out var frame))
            {
                await onFrame(frame.Length <= maxFrameBytes ? frame : throw ConnectionException.FrameTooLarge(maxFrameBytes))
                    .ConfigureAwait(false);
            }
        }
    }

    public Task Close()
    {
        outgoing.Writer.TryComplete();
        return Task.CompletedTask;
    }

    public void Dispose()
    {
        outgoing.Writer.TryComplete();
        incoming.Writer.TryComplete();
    }

    private sealed record Listener(string Name, int MaxFrameBytes, Action<IFrameCarrier> Accept) : IDisposable
    {
        public void Dispose() => Listeners.TryRemove(KeyValuePair.Create(Name, this));
    }
}
