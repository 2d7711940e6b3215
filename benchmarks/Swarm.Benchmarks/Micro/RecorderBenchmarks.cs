using BenchmarkDotNet.Attributes;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Bots.Stories;

namespace Swarm.Benchmarks.Micro;

/// <summary>What the flight recorder, which is always on, adds to each request, reply, push and wait.</summary>
public class RecorderBenchmarks
{
    private const int Calls = 500;

    private static readonly Operation Call = new(OperationKind.Call, "call");

    private readonly FlightRecorder _recorder =
        BotEnvironment.Of(new ServiceCollection().AddSwarmBots().BuildServiceProvider()).CreateRecorder();

    [Benchmark(OperationsPerInvoke = 2 * Calls)]
    public void RecordedStep()
    {
        for (var i = 0; i < Calls; i++)
        {
            _recorder.OnStarted(null, Call, i, "request", 64);
            _recorder.OnFinished(null, new Sample(Call, i, i) { Message = "reply", BytesReceived = 64 });
        }
    }
}
