using System.Runtime.InteropServices;

namespace Swarm.Transport.Buffers;

/// <summary>Runs the runtime's decompressing streams over memory.</summary>
internal static class Packing
{
    private const int ReadBytes = 4096;

    /// <summary>A stream over memory that lies in an array, as all of the transports' buffers do.</summary>
    public static MemoryStream AsStream(ReadOnlyMemory<byte> bytes) => MemoryMarshal.TryGetArray(bytes, out var array)
        ? new(array.Array!, array.Offset, array.Count, writable: false)
        : throw new ArgumentException("The memory lies in no array.", nameof(bytes));

    /// <summary>Reads <paramref name="unpacker"/> to its end. False as soon as it has given more than the limit.</summary>
    /// <exception cref="InvalidDataException">The input is corrupt.</exception>
    public static bool TryUnpack(Stream unpacker, PooledBuffer output, int maxBytes)
    {
        while (output.Length <= maxBytes)
        {
            var read = unpacker.Read(output.GetSpan(ReadBytes));
            if (read == 0)
            {
                return true;
            }

            output.Advance(read);
        }

        return false;
    }
}
