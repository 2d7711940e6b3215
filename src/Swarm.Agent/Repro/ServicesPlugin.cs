using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Running;

namespace Swarm.Agent.Repro;

/// <summary>Adds services to one run in this process.</summary>
internal sealed class ServicesPlugin(Action<IServiceCollection> add) : RunPlugin
{
    public override void AddServices(IServiceCollection services, RunRequest request) => add(services);
}
