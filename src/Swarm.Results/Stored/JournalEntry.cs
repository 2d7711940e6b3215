namespace Swarm.Results;

/// <summary>The first line of a shard's journal.</summary>
internal sealed record JournalHeader(int FormatVersion, RunPlan Plan, Shard Shard, IReadOnlyList<string> Agents, string? Label = null);

/// <summary>Each later line: a snapshot, a notice that came in none, or what the shard's owner did.</summary>
internal sealed record JournalEntry(IntervalSnapshot? Snapshot = null, Notice? Notice = null, PlanChange? Change = null);
