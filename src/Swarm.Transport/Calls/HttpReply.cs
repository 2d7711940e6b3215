namespace Swarm;

/// <summary>A REST response with a status below 400, as a classifier sees it.</summary>
public sealed class HttpReply
{
    internal HttpReply(HttpResponseMessage response, ReadOnlyMemory<byte> body) => (Response, Body) = (response, body);

    /// <summary>The status, the headers and the request.</summary>
    public HttpResponseMessage Response { get; }

    /// <summary>The whole body, as it arrived.</summary>
    public ReadOnlyMemory<byte> Body { get; }
}
