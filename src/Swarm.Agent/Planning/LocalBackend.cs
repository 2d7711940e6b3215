namespace Swarm;

/// <summary>A backend that was started for a run which names no target. See <c>SwarmApp.UseLocalBackend</c>.</summary>
/// <param name="target">Where it listens: the run's default target.</param>
/// <param name="server">Disposed when the run has ended, which must stop the backend.</param>
public sealed class LocalBackend(Uri target, IAsyncDisposable server)
{
    /// <summary>The run's default target.</summary>
    public Uri Target { get; } = target ?? throw new ArgumentNullException(nameof(target));

    /// <summary>Its other endpoints by name, as <c>--target NAME=URL</c> would set them.</summary>
    public IDictionary<string, Uri> Targets { get; } = new Dictionary<string, Uri>(StringComparer.OrdinalIgnoreCase);

    /// <summary>Its Prometheus endpoint, if it has one. Runs then watch it as <c>--watch backend=URL</c> would.</summary>
    public Uri? Metrics { get; init; }

    internal IAsyncDisposable Server { get; } = server ?? throw new ArgumentNullException(nameof(server));
}
