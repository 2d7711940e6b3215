namespace Swarm.Agent.CommandLine;

/// <summary>The verbs and flags that the manual describes and an agent lacks until it opts into the cluster.</summary>
internal static class MissingClusterHint
{
    public static string? Explain(string word) =>
        word is "agent" or "silo" or "cluster-key" or "--local-agents" or "--ssh" or "--join" or "--agents"
            ? $"{word} needs the cluster. Reference the package Swarm.Cluster, and call UseCluster() on the SwarmApp."
            : null;
}
