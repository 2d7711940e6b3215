using BenchmarkDotNet.Attributes;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Benchmarks.Micro;

/// <summary>The cost of one step in each of Swarm's parts, on one instance.</summary>
public class PartBenchmarks
{
    private const int Steps = 1000;

    private readonly Histogram _histogram = new();
    private Instances? _instances;

    [GlobalSetup(Target = nameof(ProxyCall))]
    public void BuildCalls() => _instances = new Instances(1, () => new Calling());

    [GlobalSetup(Target = nameof(PushToAHandler))]
    public void BuildPushes() => _instances = new Instances(1, () => new Pushing());

    [GlobalSetup(Target = nameof(TicketPlacedAndTaken))]
    public void BuildTickets() => _instances = new Instances(1, () => new Ticketing());

    [GlobalCleanup]
    public void Close() => _instances?.Close();

    [Benchmark(OperationsPerInvoke = Steps)]
    public Task ProxyCall() => _instances!.Iterate();

    /// <summary>From the inbox on: statistics, flight recorder, subscription and one handler.</summary>
    [Benchmark(OperationsPerInvoke = Steps)]
    public Task PushToAHandler() => _instances!.Iterate();

    [Benchmark(OperationsPerInvoke = Steps)]
    public Task TicketPlacedAndTaken() => _instances!.Iterate();

    [Benchmark(OperationsPerInvoke = Steps)]
    public void HistogramSample()
    {
        for (var i = 0L; i < Steps; i++)
        {
            _histogram.Record(i * 7919);
        }
    }

    private sealed class Calling : ScenarioBase
    {
        private CounterBot _bot = null!;

        public override Task SetUp(ISwarmAgent swarm) => Task.FromResult(_bot = Spawn<CounterBot>());

        public override async Task Run(ISwarmAgent swarm)
        {
            for (var i = 0; i < Steps; i++)
            {
                await _bot.Counter.Increment();
            }
        }
    }

    private sealed class Pushing : ScenarioBase, IAsyncStreamReader<string>, IInboxItem
    {
        private static readonly Operation Push = new(OperationKind.Push, "push");

        private BotContext _bot = null!;
        private TaskCompletionSource<bool> _next = new();
        private TaskCompletionSource _handled = new();
        private int _left;

        public string Current => "push";

        public override Task SetUp(ISwarmAgent swarm)
        {
            var runtime = Spawn<CounterBot>().Runtime;
            var subscription = new StreamSubscription<string>(runtime);
            _bot = runtime.Context;
            subscription.Listen(_ =>
            {
                if (--_left == 0)
                {
                    _handled.SetResult();
                }
            });
            return subscription.Start(
                new AsyncServerStreamingCall<string>(this, Task.FromResult(Metadata.Empty), () => default, () => [], () => { }));
        }

        public override Task Run(ISwarmAgent swarm)
        {
            (_left, _handled) = (Steps, new(TaskCreationOptions.RunContinuationsAsynchronously));
            for (var i = 0; i < Steps; i++)
            {
                _bot.Inbox.Post(this, _bot.Time.GetTimestamp());
            }

            return _handled.Task;
        }

        public Task<bool> MoveNext(CancellationToken cancellationToken) => (_next = new()).Task;

        public void Deliver()
        {
            _bot.Observer.OnFinished(_bot, new Sample(Push, 0, 0) { Message = Current, BytesReceived = Current.Length });
            _next.SetResult(true);
        }
    }

    private sealed class Ticketing : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            for (var i = 0; i < Steps; i++)
            {
                await swarm.Blackboard.Tickets.PlaceTicket(new Seat(i));
                await swarm.Blackboard.Tickets.TryGetTicket<Seat>(includeOwn: true).ThrowIfTicketIsNull();
            }
        }

        private sealed record Seat(int Number) : SwarmTicketBase;
    }
}
