using System.IO.Compression;
using System.Text;

namespace Swarm.Transport.Tests.Support;

/// <summary>Compresses bodies as servers do. The coding <c>bare</c> is <c>deflate</c> without its zlib wrapper.</summary>
internal static class Packed
{
    public static string HeaderOf(string codings) => codings.Replace("bare", "deflate", StringComparison.Ordinal);

    public static byte[] Of(string text, string codings) => codings.Split(", ").Aggregate(Encoding.UTF8.GetBytes(text), (bytes, coding) =>
    {
        using var packed = new MemoryStream();
        using (var packer = Packer(packed, coding))
        {
            packer.Write(bytes);
        }

        return packed.ToArray();
    });

    private static Stream Packer(Stream into, string coding) => coding.ToLowerInvariant() switch
    {
        "gzip" or "x-gzip" => new GZipStream(into, CompressionLevel.Fastest),
        "deflate" => new ZLibStream(into, CompressionLevel.Fastest),
        "bare" => new DeflateStream(into, CompressionLevel.Fastest),
        "br" => new BrotliStream(into, CompressionLevel.Fastest),
        _ => into,
    };
}
