using System.Globalization;
using System.Net;
using System.Net.Http.Headers;
using Grpc.Core;
using Swarm.Transport.Hosting;

namespace Swarm.Transport.NativeGrpc;

/// <summary>Metadata, deadlines and statuses as HTTP/2 headers, by gRPC's "PROTOCOL-HTTP2" and its table of HTTP statuses.</summary>
internal static class GrpcHeaders
{
    public const string ContentType = "application/grpc";
    public const string StatusName = "grpc-status";

    private const string MessageName = "grpc-message";
    private const string EncodingName = "grpc-encoding";
    private const string AcceptName = "grpc-accept-encoding";

    // How callers of gRPC's .NET clients ask for compressed requests. It never goes on the wire.
    private const string EncodingRequestName = "grpc-internal-encoding-request";
    private const long MaxTimeoutDigits = 99_999_999;

    /// <summary>Returns the encoding that the metadata asks for the requests to have, or null.</summary>
    public static string? Write(HttpRequestHeaders headers, Metadata? metadata, TimeSpan? timeout, TransportRuntime runtime)
    {
        headers.TryAddWithoutValidation("TE", "trailers");
        if (timeout is { } left)
        {
            var milliseconds = Math.Max(1, (long)Math.Ceiling(left.TotalMilliseconds));
            var (count, unit) = milliseconds <= MaxTimeoutDigits ? (milliseconds, 'm') : ((milliseconds / 1000) + 1, 'S');
            headers.TryAddWithoutValidation("grpc-timeout", FormattableString.Invariant($"{Math.Min(count, MaxTimeoutDigits)}{unit}"));
        }

        string? encoding = null;
        for (var index = 0; index < metadata?.Count; index++)
        {
            var entry = metadata[index];
            if (entry.Key is EncodingName or EncodingRequestName)
            {
                encoding ??= entry.Value;
            }
            else
            {
                headers.TryAddWithoutValidation(entry.Key, entry.IsBinary ? Convert.ToBase64String(entry.ValueBytes) : entry.Value);
            }
        }

        AddUnlessSet(headers, "User-Agent", runtime.UserAgent);
        AddUnlessSet(headers, AcceptName, runtime.Options.Compress || encoding is not null ? GrpcMessages.Encodings : null);
        AddUnlessSet(headers, EncodingName, encoding);
        return encoding;
    }

    public static string ReadEncoding(HttpHeaders headers) =>
        headers.NonValidated.TryGetValues(EncodingName, out var encoding) ? encoding.ToString() : "identity";

    /// <summary>Null if these headers hold no status.</summary>
    public static Status? ReadStatus(HttpHeaders headers)
    {
        if (!headers.NonValidated.TryGetValues(StatusName, out var text))
        {
            return null;
        }

        var known = uint.TryParse(text.ToString(), CultureInfo.InvariantCulture, out var code) && code <= (uint)StatusCode.Unauthenticated;
        var detail = headers.NonValidated.TryGetValues(MessageName, out var message) ? Uri.UnescapeDataString(message.ToString()) : "";
        return new Status(known ? (StatusCode)code : StatusCode.Unknown, detail);
    }

    /// <summary>The status of a response that does not come from a gRPC server, such as a proxy's. Null if it does.</summary>
    public static Status? ReadForeignStatus(HttpResponseMessage response)
    {
        if (response.StatusCode == HttpStatusCode.OK && response.Content.Headers.NonValidated.TryGetValues("Content-Type", out var type)
            && type.ToString().StartsWith(ContentType, StringComparison.OrdinalIgnoreCase))
        {
            return null;
        }

        var code = (int)response.StatusCode switch
        {
            400 => StatusCode.Internal,
            401 => StatusCode.Unauthenticated,
            403 => StatusCode.PermissionDenied,
            404 => StatusCode.Unimplemented,
            429 or 502 or 503 or 504 => StatusCode.Unavailable,
            _ => StatusCode.Unknown,
        };
        return new Status(code, $"The answer is HTTP {(int)response.StatusCode}, and not gRPC");
    }

    /// <summary>Leaves out the status, and any header that metadata cannot hold.</summary>
    public static Metadata ReadMetadata(HttpHeaders headers)
    {
        Metadata metadata = [];
        foreach (var (name, values) in headers.NonValidated)
        {
            var key = name.ToLowerInvariant();
            if (key is not (StatusName or MessageName) && key.All(IsKeyLetter))
            {
                Add(metadata, key, values);
            }
        }

        return metadata;
    }

    private static void AddUnlessSet(HttpHeaders headers, string name, string? value)
    {
        if (value is not null && !headers.NonValidated.Contains(name))
        {
            headers.TryAddWithoutValidation(name, value);
        }
    }

    private static bool IsKeyLetter(char letter) => char.IsAsciiLetterOrDigit(letter) || letter is '_' or '-' or '.';

    private static void Add(Metadata metadata, string key, HeaderStringValues values)
    {
        var isBinary = key.EndsWith(Metadata.BinaryHeaderSuffix, StringComparison.Ordinal);
        foreach (var value in values.SelectMany(value => isBinary ? value.Split(',', StringSplitOptions.TrimEntries) : [value]))
        {
            // Binary values may be joined with commas, and their Base64 may lack its padding.
            var bytes = isBinary ? new byte[value.Length] : null;
            if (bytes is null)
            {
                metadata.Add(key, value);
            }
            else if (Convert.TryFromBase64String(value.PadRight((value.Length + 3) / 4 * 4, '='), bytes, out var length))
            {
                metadata.Add(key, bytes[..length]);
            }
        }
    }
}
