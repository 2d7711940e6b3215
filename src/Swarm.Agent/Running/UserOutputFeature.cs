using Swarm.Agent.Configuration;
using Swarm.Results;

namespace Swarm.Agent.Running;

/// <summary>An output that the user added. The tries of a search, which leave no files, are not shown to it.</summary>
internal sealed class UserOutputFeature(Func<RunOutput> create) : IOutputFeature
{
    public RunOutput? CreateOutput(ActiveRun run)
    {
        try
        {
            return run.Folder is null ? null : create();
        }
        catch (Exception error)
        {
            throw new UsageException($"An output could not be made: {run.Secrets.Redact($"{error.GetType().Name}: {error.Message}")}");
        }
    }
}
