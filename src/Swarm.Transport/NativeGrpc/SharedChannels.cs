using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;
using Swarm.Transport.Hosting;

namespace Swarm.Transport.NativeGrpc;

/// <summary>The sockets of <see cref="TransportOptions.ShareGrpcConnections"/>, with one live link for each server.</summary>
internal sealed class SharedChannels(TransportRuntime runtime) : IDisposable
{
    private readonly Dictionary<Uri, (Http2Link Link, Task Opened)> _links = [];

    /// <summary>Adds a session to its server's link, which is opened first if there is none or its sockets have closed.</summary>
    public (Http2Link Link, Task Opened) Join(NativeSession session)
    {
        lock (_links)
        {
            var server = session.Endpoint.HttpRoot;
            if (_links.TryGetValue(server, out var known) && known.Link.TryJoin(session))
            {
                return known;
            }

            known.Link?.Retire();
            var link = new Http2Link(runtime, session.Endpoint, owner: null);
            link.TryJoin(session);
            return _links[server] = (link, Task.Run(() => Open(link)));
        }
    }

    public void Dispose()
    {
        lock (_links)
        {
            foreach (var (link, _) in _links.Values)
            {
                link.Dispose();
            }
        }
    }

    // It has a time limit of its own, since the bot that came first may give up while others still wait.
    private async Task Open(Http2Link link)
    {
        using var limit = new CancellationTokenSource(runtime.Options.ConnectTimeout);
        try
        {
            await link.Open(limit.Token).ConfigureAwait(false);
        }
        catch (Exception error)
        {
            link.Retire();
            if (limit.IsCancellationRequested)
            {
                throw new ConnectionException($"no answer within {Durations.Text(runtime.Options.ConnectTimeout)}", error);
            }

            throw;
        }
    }
}
