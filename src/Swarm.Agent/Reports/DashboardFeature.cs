using System.Net;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Steering;
using Swarm.Agent.Storage;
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

        var app = run.Invocation.App;
        var facts = RequestFacts.In(run.Folder, app) with
        {
            ReportCommand = run.Folder is null ? null : AgentCommand.Of(app, "report", ResultFolder.Show(run.Folder)),
            IsSteerable = run.Helm is not null,
        };
        var access = new PageAccess(isLoopback: IPAddress.IsLoopback(address.Host));
        var (server, url) = address.Open(Dashboard, at => new DashboardServer(
            at.Prefixes(), access, new LiveView(run.PublicPlan, facts), request => Steer(run.Helm, request), TimeProvider.System));
        run.Invocation.Terminal.WriteLine($"Live page: {url}{access.Secret}/");
        return server;
    }

    private static (bool IsDone, string Text) Steer(Helm? helm, string request) =>
        helm?.Steer(request) is { } answer ? (answer.IsDone, answer.Text) : (false, "Only a run of the verb run can be steered.");
}
