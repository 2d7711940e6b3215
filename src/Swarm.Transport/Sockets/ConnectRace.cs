using System.Net;
using System.Net.Sockets;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Sockets;

/// <summary>Connects to the first of several addresses that answers, as RFC 8305 asks, so a bad one costs only a short delay.</summary>
internal static class ConnectRace
{
    /// <summary>How long an address is tried alone. One that refuses gives way at once.</summary>
    public static readonly TimeSpan HeadStart = TimeSpan.FromMilliseconds(250);

    public static async Task<(BotStream Socket, Stream Stream)> Run(
        IPAddress[] addresses,
        Func<IPAddress, CancellationToken, Task<(BotStream Socket, Stream Stream)>> connect,
        TimeProvider time,
        CancellationToken cancellation)
    {
        if (addresses is [var only])
        {
            return await connect(only, cancellation).ConfigureAwait(false);
        }

        using var race = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
        Dictionary<Task, IPAddress> running = [];
        Exception? failure = null;
        try
        {
            for (var next = 0; next < addresses.Length || running.Count > 0;)
            {
                Task[] headStart = next + 1 < addresses.Length ? [Task.Delay(HeadStart, time, race.Token)] : [];
                if (next < addresses.Length)
                {
                    running.Add(connect(addresses[next], race.Token), addresses[next++]);
                }

                var first = await Task.WhenAny([.. running.Keys, .. headStart]).ConfigureAwait(false);
                cancellation.ThrowIfCancellationRequested();
                if (running.Remove(first, out var address))
                {
                    if (first is Task<(BotStream, Stream)> { IsCompletedSuccessfully: true } won)
                    {
                        return won.Result;
                    }

                    // Where IPv6 is switched off, ::1 fails as if no port were left, which must not hide the IPv4 address's answer.
                    var tellsMore = failure is null || address.AddressFamily == AddressFamily.InterNetwork;
                    failure = tellsMore ? first.Exception?.InnerException : failure;
                }
            }
        }
        finally
        {
            await race.CancelAsync().ConfigureAwait(false);
            foreach (var loser in running.Keys)
            {
                _ = Discard(loser);
            }
        }

        throw failure!;
    }

    private static async Task Discard(Task loser)
    {
        await loser.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        if (loser is Task<(BotStream Socket, Stream Stream)> { IsCompletedSuccessfully: true } late)
        {
            await late.Result.Stream.DisposeAsync().ConfigureAwait(false);
        }
    }
}
