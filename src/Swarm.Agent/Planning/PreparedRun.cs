using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;
using Swarm.Agent.Redaction;

namespace Swarm.Agent.Planning;

/// <summary>
/// A request, with all that follows from it and the user's services. Those are built once to prepare a run and once more to host its
/// instances, and never else: <c>ConfigureServices</c> may be slow, or ask a vault for keys.
/// </summary>
/// <param name="App">Has the scenarios, registrations and features.</param>
/// <param name="Request">With its secrets.</param>
/// <param name="Transport">What code set, with the settings on top.</param>
/// <param name="Secrets">What no output may show.</param>
/// <param name="Time">The clock that instances will use.</param>
internal sealed record PreparedRun(AppDefinition App, RunRequest Request, TransportOptions Transport, Secrets Secrets, TimeProvider Time)
{
    /// <summary>The request as it may be shown and stored.</summary>
    public RunRequest Hidden => HiddenValues.Hide(Request, App);

    /// <summary>Prepares a request that another process has checked.</summary>
    /// <exception cref="UsageException">The user's registrations threw.</exception>
    public static PreparedRun Of(AppDefinition app, RunRequest request)
    {
        using var services = AgentServices.ForChecks(app, request.Settings);
        return Of(app, request, services);
    }

    public static PreparedRun Of(AppDefinition app, RunRequest request, AgentServices services) => new(
        app,
        request,
        services.Transport,
        HiddenValues.SecretsOf(request, app, services),
        services.Provider.GetRequiredService<TimeProvider>());

    /// <summary>The same run with another plan or other settings. They must have the same targets and secrets.</summary>
    public PreparedRun With(Func<RunRequest, RunRequest> change) => this with { Request = change(Request) };
}
