using System.Buffers;
using System.IO.Compression;
using System.IO.Pipelines;
using System.Net;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Http;

/// <summary>
/// Unpacks response bodies. <see cref="SocketsHttpHandler"/> would do so only for codings that it then offers in every request, and
/// would not say how many bytes travelled.
/// </summary>
internal static class ContentCoding
{
    public const string Offer = "gzip, deflate, br";

    private const string Header = "Content-Encoding";
    private const int MaxLayers = 5;

    /// <summary>The codings of a body, outermost first. Like a browser, it passes over <c>identity</c> and names that are none.</summary>
    public static string[] Of(HttpResponseMessage response)
    {
        // A range is a piece of the packed body, which only the whole can be unpacked from.
        if (!response.Content.Headers.NonValidated.TryGetValues(Header, out var names)
            || response.StatusCode == HttpStatusCode.PartialContent)
        {
            return [];
        }

        string[] codings =
        [
            .. names.ToString().ToLowerInvariant().Split(',', StringSplitOptions.TrimEntries)
                .Where(name => name is "gzip" or "x-gzip" or "deflate" or "br" or "zstd").Reverse(),
        ];
        return codings.Length <= MaxLayers ? codings : throw new ConnectionException($"the body is packed more than {MaxLayers} times");
    }

    /// <summary>The plain body. Disposing it disposes <paramref name="body"/>.</summary>
    public static async ValueTask<Stream> Unpack(Stream body, string[] codings, CancellationToken cancellation)
    {
        foreach (var coding in codings)
        {
            body = coding switch
            {
                "gzip" or "x-gzip" => new GZipStream(body, CompressionMode.Decompress),
                "br" => new BrotliStream(body, CompressionMode.Decompress),
                "deflate" => await Inflate(body, cancellation).ConfigureAwait(false),
                _ => throw new ConnectionException($"the body is packed with {coding}. Offer only {Offer} in Accept-Encoding"),
            };
        }

        return body;
    }

    /// <summary>Replaces a buffered body with its plain form, buffered too, unless that is over the limit.</summary>
    public static async Task Unpack(HttpResponseMessage response, string[] codings, int limit, CancellationToken cancellation)
    {
        using var packed = response.Content;
        var bytes = await packed.ReadAsStreamAsync(cancellation).ConfigureAwait(false);
        using var plain = await Unpack(bytes, codings, cancellation).ConfigureAwait(false);
        response.Content = new StreamContent(plain);
        CopyHeaders(packed, response.Content, codings);
        try
        {
            await response.Content.LoadIntoBufferAsync(limit, cancellation).ConfigureAwait(false);
        }
        catch (Exception error) when (error is InvalidDataException or InvalidOperationException)
        {
            throw new ConnectionException($"the body is not the {string.Join(" and ", codings)} that its {Header} says", error);
        }
    }

    /// <summary>Copies the headers of a body, but for those that stop being true when it is unpacked.</summary>
    public static void CopyHeaders(HttpContent from, HttpContent to, string[] codings)
    {
        foreach (var (name, values) in from.Headers.NonValidated)
        {
            if (codings.Length == 0 || name is not (Header or "Content-Length"))
            {
                to.Headers.TryAddWithoutValidation(name, values);
            }
        }
    }

    // The standard means zlib's format, but servers also send bare deflate. A zlib header names method 8, and is a multiple of 31.
    private static async Task<Stream> Inflate(Stream body, CancellationToken cancellation)
    {
        var reader = PipeReader.Create(body);
        var start = (await reader.ReadAtLeastAsync(2, cancellation).ConfigureAwait(false)).Buffer;
        var isZlib = start.Slice(0, Math.Min(2, start.Length)).ToArray() is [var first, var second]
            && (first & 0x0F) == 8 && ((first << 8) | second) % 31 == 0;
        reader.AdvanceTo(start.Start);
        return isZlib
            ? new ZLibStream(reader.AsStream(), CompressionMode.Decompress)
            : new DeflateStream(reader.AsStream(), CompressionMode.Decompress);
    }
}
