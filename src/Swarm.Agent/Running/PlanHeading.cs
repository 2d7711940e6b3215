using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Agent.Redaction;
using Swarm.Results;

namespace Swarm.Agent.Running;

/// <summary>Says what is about to run and where, since that may come from five sources.</summary>
internal static class PlanHeading
{
    public static IReadOnlyList<Line> Of(RunRequest hidden, TransportOptions transport, bool isLocalBackend, int width)
    {
        var plan = hidden.Plan;
        var targets = TransportSettings.TargetsOf(transport)
            .Select(target => (target.Name.Length > 0 ? target.Name + "=" : "") + UrlSecrets.Hide(target.Url.OriginalString)).ToList();
        string?[] rest =
        [
            isLocalBackend ? $"the local backend at {targets[0]}" : targets.Count > 0 ? string.Join(", ", targets) : "no target",
            transport.Proxy is { } proxy ? $"through {UrlSecrets.Hide(proxy.OriginalString)}" : null,
            transport.Resolve.Count > 0 ? $"resolving {string.Join(", ", transport.Resolve)}" : null,
            transport.Tls.Insecure ? "certificates not checked" : null,
            hidden.Settings.Get(GeneralSettings.Env) is { } environment ? $"environment {environment}" : null,
            hidden.Settings.Get(GeneralSettings.Shard) is { } shard
                ? FormattableString.Invariant($"shard {shard.Index + 1}/{shard.Count}")
                : null,
            plan.Warmup > TimeSpan.Zero ? $"warm-up {Figures.Duration(plan.Warmup)}" : null,
            FormattableString.Invariant($"seed {plan.Seed}"),
        ];
        return
        [
            .. plan.Scenarios.SelectMany(scenario => Line.Wrap(Describe(scenario), width, $"{scenario.Name}: ", Tone.Heading)),
            .. Line.Wrap("Against " + string.Join("; ", rest.OfType<string>()), width),
        ];
    }

    public static string Describe(ScenarioPlan scenario) => PlanFacts.LoadOf(scenario) + (scenario.Options.Count > 0
        ? " with " + string.Join(", ", scenario.Options.Select(option => $"{option.Key}={option.Value}"))
        : "");
}
