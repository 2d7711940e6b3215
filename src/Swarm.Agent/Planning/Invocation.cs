using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Redaction;

namespace Swarm.Agent.Planning;

/// <summary>One command, as its verb gets it.</summary>
internal sealed record Invocation
{
    public required AppDefinition App { get; init; }

    public required Terminal Terminal { get; init; }

    /// <summary>What followed the verb besides flags.</summary>
    public IReadOnlyList<string> Arguments { get; init; } = [];

    public SettingValues Flags { get; init; } = SettingValues.Empty;

    /// <summary>What <c>SWARM_</c> variables set.</summary>
    public SettingValues Variables { get; init; } = SettingValues.Empty;

    /// <summary>Flags over variables: where a verb reads its own flags.</summary>
    public SettingValues Settings => Variables.Under(Flags);

    /// <summary>What is wrong so far. Add to it before planning a run, and all is reported together.</summary>
    public Problems Problems { get; init; } = new();

    /// <summary>Fires on the first Ctrl-C, SIGTERM or SIGHUP, on the signal's own thread. A second one ends the process.</summary>
    public CancellationToken Interrupted { get; init; }

    /// <summary>Hears of a run's secrets, to keep them out of the trace if Swarm itself fails.</summary>
    public Action<Secrets>? SecretsFound { get; init; }
}
