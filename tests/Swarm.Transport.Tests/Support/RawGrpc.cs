using System.Buffers.Binary;
using System.IO.Compression;
using Microsoft.AspNetCore.Http;

namespace Swarm.Transport.Tests.Support;

/// <summary>gRPC methods on plain HTTP/2, which see and set what a gRPC library hides: each message's flag, and the HTTP status.</summary>
internal static class RawGrpc
{
    private static readonly Marshaller<byte[]> Bytes = new(message => message, message => message);

    public static Method<byte[], byte[]> Method(MethodType type, string name) => new(type, "raw", name, Bytes, Bytes);

    public static async Task Serve(HttpContext http)
    {
        http.Response.ContentType = "application/grpc";
        var status = 0;
        switch ((string)http.Request.RouteValues["method"])
        {
            case "ExpectCompressed":
                status = await ExpectCompressed(http);
                break;
            case "StatusInHeaders":
                (http.Response.StatusCode, http.Response.Headers["grpc-status"]) = (503, "8");
                return;
            case "StatusInTrailers":
                (http.Response.StatusCode, status) = (503, 8);
                await http.Response.WriteAsync("Too busy");
                break;
            case "Reply":
                // The request is the whole body to send, and a header names its encoding.
                http.Response.Headers["grpc-encoding"] = http.Request.Headers["reply-encoding"];
                await http.Response.Body.WriteAsync((await ReadAll(http))[0].Payload);
                break;
        }

        http.Response.AppendTrailer("grpc-status", $"{status}");
    }

    /// <summary>The first byte of a request says whether it must have come compressed. The reply is the sum of their lengths.</summary>
    private static async Task<int> ExpectCompressed(HttpContext http)
    {
        var requests = await ReadAll(http);
        if (requests.Exists(request => request.Payload[0] != request.Flag)
            || http.Request.Headers.ContainsKey("grpc-internal-encoding-request"))
        {
            return (int)StatusCode.InvalidArgument;
        }

        await http.Response.Body.WriteAsync((byte[])[0, 0, 0, 0, 4, .. BitConverter.GetBytes(requests.Sum(one => one.Payload.Length))]);
        return 0;
    }

    private static async Task<List<(byte Flag, byte[] Payload)>> ReadAll(HttpContext http)
    {
        List<(byte, byte[])> requests = [];
        var prefix = new byte[5];
        while (await http.Request.Body.ReadAtLeastAsync(prefix, prefix.Length, throwOnEndOfStream: false) > 0)
        {
            var payload = new byte[BinaryPrimitives.ReadInt32BigEndian(prefix.AsSpan(1))];
            await http.Request.Body.ReadExactlyAsync(payload);
            if (prefix[0] == 1 && http.Request.Headers["grpc-encoding"] == "gzip")
            {
                using var plain = new MemoryStream();
                await using var gzip = new GZipStream(new MemoryStream(payload), CompressionMode.Decompress);
                await gzip.CopyToAsync(plain);
                payload = plain.ToArray();
            }

            requests.Add((prefix[0], payload));
        }

        return requests;
    }
}
