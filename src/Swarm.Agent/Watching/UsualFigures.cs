namespace Swarm.Agent.Watching;

/// <summary>CPU, memory, descriptors, GC and network, from the metrics that exporters and client libraries give them under.</summary>
internal static class UsualFigures
{
    private const string MachineCpu = "node_cpu_seconds_total";
    private const string MachineMemory = "node_memory_MemTotal_bytes";
    private const string MachineFreeMemory = "node_memory_MemAvailable_bytes";

    private static readonly Recipe[] OfMachine =
    [
        new("descriptors", "", 1, "node_filefd_allocated"),
        new("network in", "B/s", 1, "node_network_receive_bytes_total"),
        new("network out", "B/s", 1, "node_network_transmit_bytes_total"),
    ];

    // For each figure, the first metric that the endpoint has is taken.
    private static readonly Recipe[] OfProcess =
    [
        new("cpu", "%", 100, "process_cpu_seconds_total", "dotnet_process_cpu_time_seconds_total", "process_cpu_time_seconds_total"),
        new("cpu", "%", 1e-7, "process_cpu_time_ns_total"),
        new("cpu", "%", 100, "jvm_cpu_time_seconds_total"),
        new("memory", "B", 1, "process_resident_memory_bytes", "process_working_set_bytes", "dotnet_process_memory_working_set_bytes"),
        new("memory", "B", 1, "process_memory_usage_bytes", "jvm_memory_used_bytes", "go_memstats_sys_bytes"),
        new("descriptors", "", 1, "process_open_fds", "process_files_open_files", "process_open_handles"),
        new("gc", "%", 100, "dotnet_gc_pause_time_seconds_total", "go_gc_duration_seconds_sum", "nodejs_gc_duration_seconds_sum"),
        new("gc", "%", 100, "jvm_gc_pause_seconds_sum", "jvm_gc_collection_seconds_sum", "jvm_gc_duration_seconds_sum"),
        new("gc", "/s", 1, "dotnet_collection_count_total", "dotnet_gc_collections_total", "python_gc_collections_total"),
        new("network in", "B/s", 1, "process_network_receive_bytes_total"),
        new("network out", "B/s", 1, "process_network_transmit_bytes_total"),
    ];

    public static HashSet<string> Metrics { get; } =
        [MachineCpu, MachineMemory, MachineFreeMemory, .. OfMachine.Concat(OfProcess).SelectMany(recipe => recipe.Metrics)];

    public static bool IsFigure(string name) => OfProcess.Any(recipe => recipe.Figure == name);

    /// <summary>Whether the endpoint is a node_exporter, whose <c>process_</c> and <c>go_</c> metrics are only about itself.</summary>
    public static bool IsMachine(ILookup<string, Series> charted) => charted.Contains(MachineCpu) || charted.Contains(MachineMemory);

    /// <summary>A figure's value is null while it cannot be told, as after a counter's first sample.</summary>
    public static IEnumerable<(string Figure, string Unit, double? Value)> Of(ILookup<string, Series> charted)
    {
        var isMachine = IsMachine(charted);
        if (isMachine)
        {
            // Dividing by the time that the cores counted, and not by the clock's, keeps the share within 100%.
            var all = Sum(charted[MachineCpu]);
            var idle = Sum(charted[MachineCpu].Where(series => Has(series, "mode=\"idle\"") || Has(series, "mode=\"iowait\"")));
            yield return ("cpu", "%", all > 0 ? 100 * (all - idle) / all : null);
            yield return ("memory", "B", Sum(charted[MachineMemory]) - Sum(charted[MachineFreeMemory]));
        }

        var found =
            from recipe in isMachine ? OfMachine : OfProcess
            from metric in recipe.Metrics
            where charted.Contains(metric)
            select (recipe.Figure, recipe.Unit, recipe.Scale * Sum(charted[metric].Where(series => !Has(series, "device=\"lo\""))));
        foreach (var figure in found.DistinctBy(figure => figure.Figure))
        {
            yield return figure;
        }
    }

    private static bool Has(Series series, string label) => MetricSelector.HasLabel(series.Name, label);

    private static double? Sum(IEnumerable<Series> series) =>
        series.Any(one => one.Level is not null) ? series.Sum(one => one.Level) : null;

    private sealed record Recipe(string Figure, string Unit, double Scale, params string[] Metrics);
}
