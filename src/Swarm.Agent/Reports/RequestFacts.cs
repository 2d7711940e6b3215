using Swarm.Agent.Configuration;
using Swarm.Agent.Faults;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Reports.Html;
using Swarm.Results;

namespace Swarm.Agent.Reports;

/// <summary>Reads what a page says of a run's settings from <c>run.json</c>, in which secrets are already hidden.</summary>
internal static class RequestFacts
{
    /// <summary>None for a folder that has no request, such as that of a merge.</summary>
    public static RunFacts In(string? folder, AppDefinition app)
    {
        if (folder is null || !File.Exists(Path.Combine(folder, RequestFile.FileName)))
        {
            return new RunFacts();
        }

        var given = RequestFile.Read(folder).Settings;
        var others = app.Settings.Where(setting => !setting.IsTransient).Except([.. FaultSettings.All, TransportSettings.Targets]);
        return new RunFacts
        {
            Targets = [.. given.Of(TransportSettings.Targets).Select(target => target.Text)],
            Faults = [.. FlagsOf(FaultSettings.All).Select(flag => $"{flag.Name} {flag.Value}")],
            Settings = [.. FlagsOf(others)],
        };

        IEnumerable<PlanFact> FlagsOf(IEnumerable<Setting> settings) => settings.SelectMany(
            given.Of, (setting, value) => new PlanFact(setting.Flag, value.Key.Length > 0 ? $"{value.Key}={value.Text}" : value.Text));
    }
}
