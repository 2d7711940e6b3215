using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Reports.Live;
using Swarm.Results;

namespace Swarm.Agent.Reports;

/// <summary><c>--dashboard</c>: the report as a live page.</summary>
internal sealed class DashboardFeature : ISettingsFeature, IOutputFeature
{
    public static readonly Setting<ListenAddress?> Dashboard = ListenAddress.Setting(
        "dashboard", "Serve the report as a live page while the run goes on. Default: a free port of 127.0.0.1.", defaultPort: 0);

    public IReadOnlyList<Setting> Settings => [Dashboard];

    public RunOutput? CreateOutput(ActiveRun run)
    {
        if (run.Request.Settings.Get(Dashboard) is not { } address)
        {
            return null;
        }

        var (server, url) = address.Open(Dashboard, at => new DashboardServer(at.Prefixes(), run.PublicPlan, TimeProvider.System));
        run.Invocation.Terminal.WriteLine($"Live page: {url}");
        return server;
    }
}
