namespace Game.Scenarios;

[Description("Realtime matches fill up, to 400 players in 20 matches. Bottleneck: Server:SlowTick.")]
[Load(Stages = ["12s:400", "4s:400"])]
[Threshold("arena.Snapshot tickrate > 28/s per 2s")]
[Threshold("arena.Snapshot input delay p99 < 75ms")]
[Threshold("arena.Snapshot lost < 1%")]
public sealed class ArenaCrowd : Arena;
