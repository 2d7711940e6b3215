using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using Swarm.Cluster.Connection;
using Swarm.Cluster.Protocol;

namespace Swarm.Cluster.Agents;

/// <summary>
/// One thread's way to a run's coordinator, on a blocking socket. The Orleans client does its work on the thread pool, where each of a
/// call's several steps waits behind all that the bots have queued. A line needs no thread but its caller's, so heartbeats, figures and
/// orders pass however busy the bots are. Each method throws <see cref="RunAbandonedException"/> once the silo has been silent too long.
/// </summary>
internal sealed class RunLine(ClusterConnection cluster, string runId, CancellationToken cancellation) : IDisposable
{
    private Socket? _socket;
    private SslStream? _stream;
    private int _dials;

    /// <inheritdoc cref="IRunGrain.ReadClock"/>
    public DateTimeOffset ReadClock() => Make<DateTimeOffset>(new ClockCall(runId));

    /// <inheritdoc cref="IRunGrain.AwaitOrders"/>
    public Orders AwaitOrders(string agent, int version) => Make<Orders>(new OrdersCall(runId, agent, version));

    /// <inheritdoc cref="IRunGrain.Report"/>
    public string? Report(AgentReport report) => Make<string?>(new ReportCall(runId, report));

    public void Dispose()
    {
        _stream?.Dispose();
        _socket?.Dispose();
        (_stream, _socket) = (null, null);
    }

    private T Make<T>(RunCall call) => GrainRetry.Repeat(
        left =>
        {
            try
            {
                return LineFormat.Unpack<T>(Exchange(LineFormat.Pack(call), left < Timing.ResponseTimeout ? left : Timing.ResponseTimeout));
            }
            catch
            {
                // A late answer would be taken for that of the next call.
                Dispose();
                cancellation.ThrowIfCancellationRequested();
                throw;
            }
        },
        cancellation);

    private byte[] Exchange(byte[] call, TimeSpan limit)
    {
        var silo = cluster.Silos[_dials % cluster.Silos.Count];
        var socket = _socket ??= silo is IPEndPoint
            ? new Socket(silo.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true }
            : new Socket(silo.AddressFamily, SocketType.Stream, ProtocolType.Unspecified);
        socket.SendTimeout = socket.ReceiveTimeout = (int)Math.Ceiling(limit.TotalMilliseconds);
        using var hangUp = cancellation.Register(socket.Dispose);
        if (_stream is null)
        {
            _dials++;
            socket.Connect(silo);
            _stream = new SslStream(new NetworkStream(socket));
            _stream.AuthenticateAsClient(cluster.Key.ForClient());
            _stream.Write(LineFormat.Greeting);
        }

        _stream.Write(call);
        var header = new byte[LineFormat.HeaderBytes];
        _stream.ReadExactly(header);
        var answer = LineFormat.BufferFor(header);
        _stream.ReadExactly(answer);
        return answer;
    }
}
