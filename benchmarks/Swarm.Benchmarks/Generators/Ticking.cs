using System.Buffers;
using System.Buffers.Binary;
using Game.Scenarios;

namespace Swarm.Benchmarks.Generators;

/// <summary>
/// A bot that sends a datagram 30 times a second, and tracks the sequence of the echoes. It allocates nothing for a tick or a datagram,
/// so what the process allocates is Swarm's.
/// </summary>
public sealed class Ticking : GameScenario
{
    public const int PerSecond = 30;
    public const int DatagramBytes = 96;
    public const string Allocated = "bytes allocated a tick";

    private static readonly TimeSpan Pause = TimeSpan.FromSeconds(3);

    private static long _ticks;

    [ScenarioOption("How long the process runs before its allocations are counted.")]
    public TimeSpan Settle { get; set; } = TimeSpan.FromSeconds(5);

    public override async Task SetUp(ISwarmAgent swarm)
    {
        var bot = SpawnClient();
        var echo = await bot.Connection.Open(new Codec());
        echo.Messages.TrackSequence(datagram => datagram.Number);
        var input = new Datagram();
        bot.Runtime.Tick(PerSecond, tick =>
        {
            Interlocked.Increment(ref _ticks);
            input.Number = tick;
            return echo.Send(input);
        });
    }

    // Iterations that begin in the warm-up are not measured, so each lasts only for a while.
    public override Task Run(ISwarmAgent swarm) => swarm.Iteration == 0 ? CountAllocations(swarm) : swarm.Think(Pause / 2, Pause);

    private async Task CountAllocations(ISwarmAgent swarm)
    {
        await swarm.Think(Settle);
        var (bytes, ticks) = (GC.GetTotalAllocatedBytes(), _ticks);
        await swarm.UntilStopping();
        swarm.Metrics.SetGauge(Allocated, (GC.GetTotalAllocatedBytes() - bytes) / (double)(_ticks - ticks));
    }

    private sealed class Datagram
    {
        public long Number { get; set; }
    }

    private sealed class Codec : MessageCodec<Datagram, Datagram>
    {
        // Echoes are decoded before the scheduler gets to them, so a few may be waiting at once.
        private readonly Datagram[] _echoes = [.. Enumerable.Range(0, 64).Select(_ => new Datagram())];

        public override void Encode(Datagram message, IBufferWriter<byte> output)
        {
            BinaryPrimitives.WriteInt64LittleEndian(output.GetSpan(DatagramBytes), message.Number);
            output.Advance(DatagramBytes);
        }

        public override Datagram Decode(ReadOnlyMemory<byte> frame)
        {
            var number = BinaryPrimitives.ReadInt64LittleEndian(frame.Span);
            var echo = _echoes[number % _echoes.Length];
            echo.Number = number;
            return echo;
        }
    }
}
