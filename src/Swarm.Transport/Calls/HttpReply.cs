namespace Swarm;

/// <summary>A REST response with a status of 2xx or 304, as a classifier sees it.</summary>
public sealed class HttpReply
{
    internal HttpReply(HttpResponseMessage response, ReadOnlyMemory<byte> body) => (Response, Body) = (response, body);

    /// <summary>The status, the headers and the request.</summary>
    public HttpResponseMessage Response { get; }

    /// <summary>The whole body, unpacked if it came compressed.</summary>
    public ReadOnlyMemory<byte> Body { get; }
}
