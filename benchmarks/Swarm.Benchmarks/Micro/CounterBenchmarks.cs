using BenchmarkDotNet.Attributes;
using Swarm.Bots.Scheduling;

namespace Swarm.Benchmarks.Micro;

/// <summary>
/// Workers that each make ten calls which only add to a counter: bare tasks against the scheduler, and against whole iterations.
/// </summary>
public class CounterBenchmarks
{
    private const int Calls = 10;

    private Func<Task>[] _bare = [];
    private (InstanceScheduler Scheduler, Func<Task> Work)[] _scheduled = [];
    private Instances? _exclusive;
    private Instances? _readWrite;

    [Params(10, 100, 1000)]
    public int Workers { get; set; }

    [GlobalSetup]
    public void Build()
    {
        _bare = [.. Enumerable.Range(0, Workers).Select(_ => Repeat(new CounterBotModule().Increment))];
        _scheduled = [.. Enumerable.Range(0, Workers).Select(_ =>
        {
            var scheduler = new InstanceScheduler(SchedulerLayout.Exclusive);
            Func<Task> increment = new CounterBotModule().Increment;
            return (scheduler, Repeat(() => scheduler.Run(increment)));
        })];
        _exclusive = new Instances(Workers, () => new Counting());
        _readWrite = new Instances(Workers, () => new CountingReadWrite());
    }

    [GlobalCleanup]
    public void Close()
    {
        _exclusive!.Close();
        _readWrite!.Close();
    }

    [Benchmark(Baseline = true)]
    public Task BareTasks() => Task.WhenAll(Array.ConvertAll(_bare, static work => Task.Run(work)));

    /// <summary>
    /// Each worker is queued on its own scheduler, and each call checks that it is there, as a proxy does. Nothing is timed.
    /// </summary>
    [Benchmark]
    public Task SchedulingAlone() => Task.WhenAll(Array.ConvertAll(_scheduled, static worker => worker.Scheduler.RunScenario(worker.Work)));

    [Benchmark]
    public Task Scenarios() => _exclusive!.Iterate();

    [Benchmark]
    public Task ScenariosReadWrite() => _readWrite!.Iterate();

    private static Func<Task> Repeat(Func<Task> call) => async () =>
    {
        for (var i = 0; i < Calls; i++)
        {
            await call();
        }
    };

    private class Counting : ScenarioBase
    {
        private CounterBot _bot = null!;

        public override Task SetUp(ISwarmAgent swarm) => Task.FromResult(_bot = Spawn<CounterBot>());

        public override async Task Run(ISwarmAgent swarm)
        {
            for (var i = 0; i < Calls; i++)
            {
                await _bot.Counter.Increment();
            }
        }
    }

    [SchedulerLayout(SchedulerLayout.ReadWrite)]
    private sealed class CountingReadWrite : Counting;
}
