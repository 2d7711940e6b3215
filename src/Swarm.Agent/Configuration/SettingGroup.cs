namespace Swarm.Agent.Configuration;

/// <summary>Settings that help shows under one heading.</summary>
internal sealed record SettingGroup(string Title, IReadOnlyList<Setting> Settings);
