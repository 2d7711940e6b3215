using System.Diagnostics;
using System.Globalization;
using System.Text;

namespace Game.DevServer.Admin;

/// <summary><c>GET /metrics</c>: the process and the game, in Prometheus's text format.</summary>
internal sealed class MetricsPage(Counters counters, TelemetryQueue telemetry)
{
    public string Write()
    {
        using var process = Process.GetCurrentProcess();
        var (stats, page) = (counters.Read(), new StringBuilder());
        Add("counter", "process_cpu_seconds_total", Environment.CpuUsage.TotalTime.TotalSeconds);
        Add("gauge", "process_resident_memory_bytes", Environment.WorkingSet);
        Add("gauge", "process_open_fds", process.HandleCount);
        Add("counter", "dotnet_gc_pause_time_seconds_total", GC.GetTotalPauseDuration().TotalSeconds);
        Add("gauge", "dotnet_total_memory_bytes", GC.GetTotalMemory(forceFullCollection: false));
        Add("gauge", "dotnet_thread_pool_queue_length", ThreadPool.PendingWorkItemCount);
        Add("gauge", "game_open_connections", stats.OpenConnections);
        Add("gauge", "game_telemetry_queue_length", telemetry.Length);
        page.Append("# TYPE game_calls_total counter\n");
        foreach (var (call, count) in stats.Calls)
        {
            page.Append(CultureInfo.InvariantCulture, $"game_calls_total{{call=\"{call}\"}} {count}\n");
        }

        return page.ToString();

        void Add(string type, string name, double value) =>
            page.Append(CultureInfo.InvariantCulture, $"# TYPE {name} {type}\n{name} {value}\n");
    }
}
