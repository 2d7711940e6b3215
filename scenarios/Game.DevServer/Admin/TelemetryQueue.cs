using System.Collections.Concurrent;

namespace Game.DevServer.Admin;

/// <summary>With <see cref="DevServerOptions.LeakTelemetry"/>, holds an event for each call, for an exporter that never comes.</summary>
internal sealed class TelemetryQueue(DevServerOptions options)
{
    private const int EventBytes = 32 * 1024;

    private readonly ConcurrentQueue<byte[]> _events = [];

    public int Length => _events.Count;

    public void Record()
    {
        if (options.LeakTelemetry)
        {
            // Memory that was never written to would not be resident.
            var payload = new byte[EventBytes];
            Array.Fill(payload, (byte)1);
            _events.Enqueue(payload);
        }
    }
}
