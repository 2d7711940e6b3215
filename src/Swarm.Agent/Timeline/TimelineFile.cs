namespace Swarm.Agent.Timeline;

/// <summary>Where one process's timeline goes. An agent of a cluster has no result folder, so it registers one of these.</summary>
/// <param name="Path">The file.</param>
/// <param name="Agent">The agent's place among those of its run, from 0.</param>
internal sealed record TimelineFile(string Path, int Agent);
