using System.Buffers;
using System.Buffers.Binary;
using Game.Scenarios;

namespace Swarm.Benchmarks.Generators;

/// <summary>
/// A bot that sends a datagram 30 times a second, and tracks the sequence of the echoes. It allocates nothing for a tick or a datagram,
/// so what the process allocates is Swarm's.
/// </summary>
[OpenEnded]
public sealed class Ticking : GameScenario
{
    public const int PerSecond = 30;
    public const int DatagramBytes = 96;
    public const string Allocated = "bytes allocated a tick";

    private const int Stretches = 15;
    private static readonly TimeSpan Stretch = TimeSpan.FromMilliseconds(100);

    private static long _ticks;

    [ScenarioOption("The run's warm-up, after which allocations are counted.")]
    public TimeSpan Settle { get; set; }

    public override async Task SetUp(ISwarmAgent swarm)
    {
        var bot = SpawnClient();
        var echo = await bot.Connection.Open(new Codec());
        echo.Messages.TrackSequence(datagram => datagram.Number);
        var input = new Datagram();
        bot.Runtime.Tick(PerSecond, tick =>
        {
            Interlocked.Increment(ref _ticks);
            input.Number = (ushort)tick;
            return echo.Send(input);
        });
    }

    public override Task Run(ISwarmAgent swarm) => swarm.Iteration == 0 ? CountAllocations(swarm) : swarm.UntilStopping();

    // The median of short stretches leaves out the snapshot of each second, whose size does not depend on the number of ticks.
    private async Task CountAllocations(ISwarmAgent swarm)
    {
        await swarm.Think(Settle);
        var perTick = new double[Stretches];
        for (var stretch = 0; stretch < Stretches; stretch++)
        {
            var (bytes, ticks) = (GC.GetTotalAllocatedBytes(precise: true), _ticks);
            await swarm.Think(Stretch);
            perTick[stretch] = (GC.GetTotalAllocatedBytes(precise: true) - bytes) / (double)(_ticks - ticks);
        }

        swarm.Metrics.SetGauge(Allocated, perTick.Order().ElementAt(Stretches / 2));
    }

    private sealed class Datagram
    {
        public ushort Number { get; set; }
    }

    private sealed class Codec : MessageCodec<Datagram, Datagram>
    {
        // A real codec makes a message for each datagram, which is then in the cache. So are these, since all bots are at the same tick.
        private static readonly Datagram[] Echoes =
            [.. Enumerable.Range(0, ushort.MaxValue + 1).Select(number => new Datagram { Number = (ushort)number })];

        public override void Encode(Datagram message, IBufferWriter<byte> output)
        {
            BinaryPrimitives.WriteUInt16LittleEndian(output.GetSpan(DatagramBytes), message.Number);
            output.Advance(DatagramBytes);
        }

        public override Datagram Decode(ReadOnlyMemory<byte> frame) => Echoes[BinaryPrimitives.ReadUInt16LittleEndian(frame.Span)];
    }
}
