using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using System.Net;

namespace Game.DevServer;

/// <summary>Each property is a command-line option, <c>--Name=value</c>. Every bottleneck and bug is off by default.</summary>
public sealed record DevServerOptions
{
    [Description("WebSocket (/ws), REST and the arena's UDP listen here, native gRPC on the next port. 0 picks free ports.")]
    [Range(0, 65534)]
    public int Port { get; init; }

    [Description("The IP address to listen on. Whoever can reach it can use every call, the operator's too.")]
    public IPAddress Address { get; init; } = IPAddress.Loopback;

    [Description("A PKCS #12 (.pfx) file with no password. With it, both ports speak TLS.")]
    public string? Certificate { get; init; }

    [Description("Exit when standard input closes, and leave Ctrl-C to the parent process.")]
    public bool ExitWithParent { get; init; }

    [Description("How long an access token lasts, in milliseconds.")]
    [Range(100, 86_400_000)]
    public int TokenLifetimeMs { get; init; } = 300_000;

    [Description("The lobby gathers changes to its player list for this many milliseconds. 0 sends each at once.")]
    [Range(0, 60_000)]
    public int LobbyTickMs { get; init; } = 1000;

    [Description("How long a query of the account store takes, in milliseconds.")]
    [Range(1, 60_000)]
    public int StoreQueryMs { get; init; } = 4;

    [Description("Bottleneck: a change in the lobby sends everyone the whole player list.")]
    public bool FullLobbyList { get; init; }

    [Description("Bottleneck: every profile read goes to the store, whose short queue answers 503 when full.")]
    public bool UncachedStore { get; init; }

    [Description("Bottleneck: a teleport holds one lock around the whole zone while it saves.")]
    public bool ZoneLock { get; init; }

    [Description("Bottleneck: at most 20 matches of a queue run at once.")]
    public bool FewMatchWorkers { get; init; }

    [Description("Bottleneck: one match in 50 never ends, and keeps its worker.")]
    public bool StuckMatches { get; init; }

    [Description("Bottleneck: about 300 logins a second, and Unavailable when 500 are waiting.")]
    public bool SlowLogin { get; init; }

    [Description("Bottleneck: every tick of the arena saves each match in turn, which takes 10 ms a match.")]
    public bool SlowTick { get; init; }

    [Description("Leak: every call puts 32 KiB of telemetry into a queue that has no bound, and that nothing reads.")]
    public bool LeakTelemetry { get; init; }

    [Description("The arena stands still for this many milliseconds, once, 2 s after its first ticket.")]
    [Range(0, 60_000)]
    public int ArenaStallMs { get; init; }

    [Description("Bug: two players can take a group's last seat.")]
    public bool LastSeatBug { get; init; }

    [Description("Bug: a quest whose claim is cut off by a disconnect can be claimed again.")]
    public bool DoubleRewardBug { get; init; }

    [Description("Bug: an invite that arrives between login and subscribe is lost.")]
    public bool LostPushBug { get; init; }

    [Description("How long the save takes that LastSeatBug and DoubleRewardBug race with, in milliseconds.")]
    [Range(1, 60_000)]
    public int RaceWindowMs { get; init; } = 3;
}
