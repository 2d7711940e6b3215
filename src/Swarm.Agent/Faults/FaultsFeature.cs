using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Bots.Hosting;

namespace Swarm.Agent.Faults;

/// <summary>Network faults from the command line. They are settings, so a stored run carries them to its rerun.</summary>
internal sealed class FaultsFeature : ISettingsFeature, IServicesFeature, ISummaryFeature
{
    public IReadOnlyList<Setting> Settings => FaultSettings.All;

    public void Check(RunRequest request, Problems problems)
    {
        if (request.Settings.Has(FaultSettings.Share) && !HasSharedFaults(request))
        {
            var flags = string.Join(", ", FaultSettings.Shared.Select(fault => fault.Flag));
            problems.Add($"{FaultSettings.Share.Flag} has no fault to give. Add one of {flags}.");
        }

        if (request.Settings.Has(FaultSettings.LossBurst) && !request.Settings.Has(FaultSettings.Loss)
            && request.Settings.Get(FaultSettings.Profile)?.Loss is null)
        {
            problems.Add($"{FaultSettings.LossBurst.Flag} only says how losses come together. Add their share, as in --loss 5%.");
        }
    }

    public void AddServices(IServiceCollection services, RunRequest request)
    {
        if (HasSharedFaults(request))
        {
            services.AddSingleton<ISpawnHook>(new SharedFaults(request.Settings));
        }

        if (request.Settings.Has(FaultSettings.Delays))
        {
            services.AddSingleton<ISpawnHook>(new FixedDelays(request.Settings.List(FaultSettings.Delays)));
        }

        if (request.Settings.Has(FaultSettings.Holds))
        {
            services.AddSingleton<ISpawnHook>(new MessageOrder(request.Settings.List(FaultSettings.Holds), MessageOrder.DefaultPatience));
        }
    }

    /// <summary>Says that the figures come from a faulty network, which a variable or a file may have asked for unnoticed.</summary>
    public IEnumerable<string> Footnotes(ActiveRun run)
    {
        var given = Settings.SelectMany(fault => run.Request.Settings.Of(fault).Select(value => $"{fault.Flag} {value.Text}")).ToList();
        if (given.Count == 0)
        {
            return [];
        }

        var unused = run.Services?.GetServices<ISpawnHook>().OfType<FixedDelays>().SelectMany(delays => delays.Unused) ?? [];
        var broken = run.Services?.GetServices<ISpawnHook>().OfType<MessageOrder>().SelectMany(order => order.Problems) ?? [];
        return [$"Network faults: {string.Join(' ', given)}", .. unused.Select(delay => $"No message matched --delay {delay}."), .. broken];
    }

    private static bool HasSharedFaults(RunRequest request) => FaultSettings.Shared.Any(request.Settings.Has);
}
