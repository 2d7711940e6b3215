using Swarm.Agent.Planning;
using Swarm.Agent.Reports;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Agent.Stories;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Repro;

/// <summary>The folder of a search, whose runs kept no files. It is like a run's, so <c>repro</c> and <c>report</c> open it.</summary>
internal static class FoundFolder
{
    /// <returns>The result as it was stored, with its repro commands.</returns>
    public static RunResult Write(AppDefinition app, string folder, RunRequest request, RunResult result)
    {
        var stored = AgentCommand.WithRepros(app, folder, result);
        RequestFile.Write(folder, HiddenValues.Hide(request, app));
        ResultFolder.Refusing(folder, () =>
        {
            ResultFile.WriteJson(Path.Combine(folder, StoredResult.FileName), stored);
            StoriesFeature.WriteFiles(app, folder, stored);
            ReportFeature.WriteFiles(app, folder, stored);
        });
        return stored;
    }
}
