namespace Game.Scenarios;

[Description("Realtime matches fill up, to 240 players in 12 matches. Bottleneck: Server:SlowTick.")]
[Load(Stages = ["12s:240", "4s:240"])]
[Threshold("arena.Snapshot tickrate > 28/s per 2s")]
[Threshold("arena.Snapshot input delay p99 < 75ms")]
[Threshold("arena.Snapshot lost < 1%")]
public sealed class ArenaCrowd : Arena;
