using System.Net;
using System.Net.Sockets;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Cluster.Agents;
using Swarm.Cluster.Protocol;
using Swarm.Cluster.Security;
using Swarm.Cluster.Ssh.Link;

namespace Swarm.Cluster.Ssh.Remote;

/// <summary>A machine's agents, and the sockets through which they reach the controller's machine.</summary>
internal sealed class MachineAgents(MachineOrders orders, Terminal terminal) : IDisposable
{
    // With the silence that it takes to notice a cut link, the last agent is gone within 30 s.
    private static readonly TimeSpan LongestExit = TimeSpan.FromSeconds(15);

    private readonly LocalAgents _agents = new(ClusterKey.FromLine(orders.Key), terminal) { LongestExit = LongestExit };
    private readonly List<Socket> _listeners = [];

    public CancellationToken AnyExited => _agents.AnyExited;

    public void Start(Tunnels tunnels, string folder, string siloSocket, Action<WorkingAgents> vouch)
    {
        var silo = IPEndPoint.Parse(orders.Silo);
        _ = tunnels.Accept(Listen(new UnixDomainSocketEndPoint(siloSocket)), silo.Port);

        var settings = orders.Settings;
        foreach (var targets in orders.Backend.GroupBy(target => target.Value.Port))
        {
            var listener = ListenFor(targets.First().Value);
            _ = tunnels.Accept(listener, targets.Key);
            foreach (var (name, url) in targets)
            {
                var here = new UriBuilder(url) { Port = ((IPEndPoint)listener.LocalEndPoint!).Port };
                settings = settings.With(TransportSettings.Targets, here.Uri.AbsoluteUri, name);
            }
        }

        foreach (var (name, value) in orders.Variables)
        {
            Environment.SetEnvironmentVariable(name, value);
        }

        var setup = new MachineSetup(siloSocket, settings, orders.Feeds);
        foreach (var name in orders.Agents)
        {
            _agents.Start(name, silo, folder, setup);
        }

        _agents.WatchWork(vouch);
    }

    public void Dispose()
    {
        _agents.Dispose();
        _listeners.ForEach(listener => listener.Dispose());
    }

    // A backend may tell its clients its own address, so it keeps its port here if that is free.
    private Socket ListenFor(Uri backend)
    {
        var address = IPAddress.TryParse(backend.IdnHost, out var literal) ? literal : IPAddress.Loopback;
        try
        {
            return Listen(new IPEndPoint(address, backend.Port));
        }
        catch (SocketException)
        {
            return Listen(new IPEndPoint(address, 0));
        }
    }

    private Socket Listen(EndPoint address)
    {
        var listener = new Socket(address.AddressFamily, SocketType.Stream, address is IPEndPoint ? ProtocolType.Tcp : default);
        _listeners.Add(listener);
        listener.Bind(address);
        listener.Listen();
        return listener;
    }
}
