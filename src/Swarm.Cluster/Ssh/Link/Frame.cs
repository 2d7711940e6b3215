using System.Text.Json;

namespace Swarm.Cluster.Ssh.Link;

/// <summary>One message between the controller and a machine.</summary>
/// <param name="Kind">What the body is.</param>
/// <param name="Channel">Which of the tunnelled connections it belongs to, if any.</param>
/// <param name="Body">At most <see cref="FrameLink.MaxBodyBytes"/>.</param>
internal readonly record struct Frame(FrameKind Kind, int Channel = 0, ReadOnlyMemory<byte> Body = default)
{
    public static Frame Json<T>(FrameKind kind, T value, int channel = 0) => new(kind, channel, JsonSerializer.SerializeToUtf8Bytes(value));

    public T Read<T>() => JsonSerializer.Deserialize<T>(Body.Span)!;
}

internal enum FrameKind : byte
{
    Heartbeat,

    /// <summary>From the machine: a new connection, to the controller's port in the body.</summary>
    Open,

    Data,

    /// <summary>No more data follows on this connection, in this direction.</summary>
    Close,

    /// <summary>From the machine: its <see cref="MachineFacts"/>.</summary>
    Facts,

    /// <summary>From the controller: <see cref="MachineOrders"/>.</summary>
    Orders,

    /// <summary>From the machine: its <see cref="Protocol.WorkingAgents"/>.</summary>
    Working,

    /// <summary>From the machine: one of its agents has ended.</summary>
    AgentEnded,

    /// <summary>From the controller: end the agents. From the machine: they have ended, and their files have been sent.</summary>
    End,

    /// <summary>From the machine: the name of the file whose parts follow.</summary>
    FileName,

    FilePart,

    /// <summary>From the controller: it has stored the files, so the machine need not keep them.</summary>
    FilesStored,
}
