namespace Swarm.Transport.Codecs;

/// <summary>The tags of protos/swarm/envelope.proto: field number and wire type. A test holds them to that file.</summary>
internal static class EnvelopeField
{
    public const byte CallId = (1 << 3) | Varint;
    public const byte Method = (2 << 3) | Delimited;
    public const byte Headers = (3 << 3) | Delimited;
    public const byte Payload = (4 << 3) | Delimited;
    public const byte Status = (5 << 3) | Delimited;
    public const byte Trailers = (6 << 3) | Delimited;
    public const byte EndOfRequests = (7 << 3) | Varint;
    public const byte TimeoutMs = (8 << 3) | Varint;
    public const byte Credit = (9 << 3) | Varint;

    public const byte HeaderKey = (1 << 3) | Delimited;
    public const byte HeaderValue = (2 << 3) | Delimited;

    public const byte StatusCode = (1 << 3) | Varint;
    public const byte StatusMessage = (2 << 3) | Delimited;

    public const byte Varint = 0;
    public const byte Fixed64 = 1;
    public const byte Delimited = 2;
    public const byte Fixed32 = 5;
}
