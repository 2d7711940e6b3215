using System.Buffers;

namespace Swarm.Transport.Buffers;

/// <summary>A growing buffer from the shared pool. Whoever holds it last calls <see cref="Return"/>, once.</summary>
internal sealed class PooledBuffer : IBufferWriter<byte>
{
    // A spare keeps an array up to this size, so that a small message costs no trip to the array pool.
    private const int SmallBytes = 4096;
    private const int MaxSpares = 4;

    [ThreadStatic]
    private static Stack<PooledBuffer>? _spares;

    private byte[] _array = [];

    private PooledBuffer()
    {
    }

    public int Length { get; private set; }

    /// <summary>Whether it holds a frame that has been compressed for its carrier.</summary>
    public bool IsPacked { get; set; }

    public ReadOnlyMemory<byte> Written => _array.AsMemory(0, Length);

    public static PooledBuffer Rent() => _spares is { } spares && spares.TryPop(out var spare) ? spare : new PooledBuffer();

    public void Return()
    {
        (Length, IsPacked) = (0, false);
        var spares = _spares ??= new();
        if (_array.Length > SmallBytes || spares.Count == MaxSpares)
        {
            Replace([]);
        }

        if (spares.Count < MaxSpares)
        {
            spares.Push(this);
        }
    }

    /// <summary>Discards all but the last <paramref name="count"/> bytes.</summary>
    public void KeepLast(int count)
    {
        if (count < Length)
        {
            Written[^count..].CopyTo(_array);
            Length = count;
        }
    }

    public void Advance(int count) => Length += count;

    public Memory<byte> GetMemory(int sizeHint = 0) => Reserve(sizeHint).AsMemory(Length);

    public Span<byte> GetSpan(int sizeHint = 0) => Reserve(sizeHint).AsSpan(Length);

    private byte[] Reserve(int bytes)
    {
        if (_array.Length - Length < Math.Max(bytes, 1))
        {
            var larger = ArrayPool<byte>.Shared.Rent(checked(Length + Math.Max(bytes, Math.Max(Length / 2, 512))));
            Written.CopyTo(larger);
            Replace(larger);
        }

        return _array;
    }

    private void Replace(byte[] array)
    {
        ArrayPool<byte>.Shared.Return(_array);
        _array = array;
    }
}
