// Most of these tests wait for a socket or a timer, not for a core.
[assembly: Parallelizable(ParallelScope.Children)]
[assembly: LevelOfParallelism(4)]
