using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Agent.Redaction;

namespace Swarm.Agent.Running;

/// <summary>A feature that works beside the instances, in every process that hosts some.</summary>
internal interface IServicesFeature : IFeature
{
    /// <summary>
    /// Called after the user's registrations. <see cref="RunRequest"/>, <see cref="Secrets"/> and <see cref="Terminal"/> are services; so
    /// is <see cref="ActiveRun"/>, except on a remote agent.
    /// </summary>
    void AddServices(IServiceCollection services, RunRequest request);

    /// <summary>Called once the services are built: the place to start those that nobody asks for.</summary>
    void StartServices(IServiceProvider services)
    {
    }
}
