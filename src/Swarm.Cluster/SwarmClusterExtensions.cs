using Swarm.Cluster.Agents;
using Swarm.Cluster.Controller;
using Swarm.Cluster.Security;
using Swarm.Cluster.Silo;
using Swarm.Cluster.Ssh.Remote;

namespace Swarm;

/// <summary>Lets an agent's project take part in a cluster.</summary>
public static class SwarmClusterExtensions
{
    /// <summary>
    /// Adds the verbs <c>silo</c>, <c>agent</c> and <c>cluster-key</c>, and the flags <c>--local-agents</c>, <c>--ssh</c> and
    /// <c>--join</c>. A run that uses none of these flags starts nothing of the cluster.
    /// </summary>
    public static SwarmApp UseCluster(this SwarmApp app)
    {
        ArgumentNullException.ThrowIfNull(app);
        return app.Definition.All<ClusterLauncher>().Any()
            ? app
            : app.AddFeatures(new AgentVerb(), new SiloVerb(), new ClusterKeyVerb(), new MachineVerb(), new ClusterLauncher());
    }
}
