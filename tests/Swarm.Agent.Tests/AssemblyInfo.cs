// The fixtures that run side by side mostly wait for other processes and for a run's one-second snapshots.
[assembly: LevelOfParallelism(4)]
