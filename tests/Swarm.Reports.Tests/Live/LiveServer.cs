using System.Collections.Concurrent;
using System.Net;
using Swarm.Agent.Reports;
using Swarm.Reports.Html;
using Swarm.Reports.Live;

namespace Swarm.Reports.Tests.Live;

/// <summary>The live page's server on a free loopback port, with no run behind it: the test says what it shows.</summary>
internal sealed class LiveServer : IDisposable
{
    /// <param name="isLoopback">False gives it the rules of a server that other machines can reach.</param>
    public LiveServer(bool isLoopback = true)
    {
        var access = new PageAccess(isLoopback);
        var first = new LiveView(new SyntheticRun().Plan, new RunFacts { IsSteerable = true, ReportCommand = "swarm report launch" });
        (Server, var url) = new ListenAddress(IPAddress.Loopback, 0).Open(
            DashboardFeature.Dashboard, address => new DashboardServer(address.Prefixes(), access, first, Steer, TimeProvider.System));
        (Root, Printed) = (new Uri(url), new Uri($"{url}{access.Secret}/"));
    }

    public DashboardServer Server { get; }

    public Uri Root { get; }

    public Uri Printed { get; }

    public ConcurrentQueue<string> Requests { get; } = [];

    public void Show(SyntheticRun run) => Server.OnProgress(run.Result() with { IsComplete = false });

    public void Dispose()
    {
        Server.OnEnd(new SyntheticRun { Seconds = 1 }.Result());
        Server.Dispose();
    }

    private (bool IsDone, string Text) Steer(string request)
    {
        Requests.Enqueue(request);
        return (true, "Done.");
    }
}
