namespace Swarm.Transport.Polling;

/// <summary>The flags of an <c>epoll_event</c>.</summary>
[Flags]
internal enum Readiness
{
    Readable = 0x1,
    Writable = 0x4,
    Failed = 0x8,
    Closed = 0x10,
    PeerStoppedSending = 0x2000,
    OnlyOnce = 1 << 30,
    OnlyChanges = 1 << 31,
}
