namespace Swarm.Results;

/// <summary>The first line of a shard's journal.</summary>
internal sealed record JournalHeader(int FormatVersion, RunPlan Plan, Shard Shard, IReadOnlyList<string> Agents);

/// <summary>Each later line: a snapshot, or a notice that came in none.</summary>
internal sealed record JournalEntry(IntervalSnapshot? Snapshot = null, Notice? Notice = null);
