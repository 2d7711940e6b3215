using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;
using Swarm.Core.Runs;

namespace Swarm.Agent.Running;

/// <summary>
/// A feature that takes part in runs. One object serves many runs: a run's own state belongs in its listener or services.
/// </summary>
internal abstract class RunPlugin
{
    /// <summary>Each becomes a flag of every verb that runs scenarios, a key of <c>swarm.json</c> and a <c>SWARM_</c> variable.</summary>
    public virtual IReadOnlyList<Setting> Settings => [];

    /// <summary>Finds what is wrong between settings, before any load. Each value has been checked alone already.</summary>
    public virtual void Check(RunRequest request, Problems problems)
    {
    }

    /// <summary>Whether this plug-in hosts the request's instances in other processes, through <see cref="CreateHost"/>.</summary>
    public virtual bool Hosts(RunRequest request) => false;

    /// <summary>
    /// Called if <see cref="Hosts"/> said so. It may block. A host that is disposable, either way, is disposed after the run.
    /// </summary>
    public virtual ILoadHost CreateHost(ActiveRun run) => throw new NotSupportedException();

    /// <summary>
    /// Called in every process that hosts instances, after the user's registrations. <see cref="RunRequest"/>,
    /// <see cref="Secrets"/> and <see cref="Display.Terminal"/> are services; so is <see cref="ActiveRun"/>, except on a remote agent.
    /// </summary>
    public virtual void AddServices(IServiceCollection services, RunRequest request)
    {
    }

    /// <summary>
    /// Called in every process that hosts instances, once its services are built: the place to start those that nobody asks for.
    /// </summary>
    public virtual void StartServices(IServiceProvider services)
    {
    }

    /// <summary>Called in the controlling process just before the load. A <see cref="UsageException"/> refuses the run.</summary>
    public virtual RunListener? Listen(ActiveRun run) => null;
}
