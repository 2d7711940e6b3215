using System.Text;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Abstractions;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Results;

namespace Swarm.Agent.Stories;

/// <summary>Tells each failure's story, keeps the first few in the run's folder, and says how to run them again.</summary>
internal sealed class StoriesFeature : ISettingsFeature, IServicesFeature, IOutputFeature, ISummaryFeature
{
    public const string FolderName = "stories";

    public static readonly Setting<bool> Strict =
        Setting.Switch("strict", "Fail a module method that resumes off its scheduler. On in NUnit tests.");

    public IReadOnlyList<Setting> Settings => [Strict];

    public static void WriteFiles(AppDefinition app, string folder, RunResult result) => new StoryFiles(app, folder).OnEnd(result);

    public void AddServices(IServiceCollection services, RunRequest request)
    {
        if (request.Settings.Has(Strict))
        {
            services.PostConfigure<BotOptions>(bots => bots.Strict = request.Settings.Get(Strict));
        }
    }

    public RunOutput? CreateOutput(ActiveRun run) => run.Folder is { } folder ? new StoryFiles(run.Invocation.App, folder) : null;

    public IEnumerable<string> Explain(ActiveRun run, FailureGroup failure)
    {
        // A story that is nothing but its failure would only repeat the message above it.
        if (failure.Cases is [{ Story.Steps.Count: > 1 } first, ..])
        {
            var file = run.Folder is null ? "" : $", in full in {ResultFolder.Show(Path.Combine(run.Folder, FolderName, failure.Id))}.txt";
            yield return $"Story of {StoredStory.Subject(first.Story, first.Iteration)}{file}:";
            foreach (var line in StoryText.Brief(first.Story))
            {
                yield return line;
            }
        }

        if (failure.Repro is { } command)
        {
            yield return $"Repro: {command}";
        }
    }

    private sealed class StoryFiles(AppDefinition app, string folder) : RunOutput
    {
        public override void OnEnd(RunResult result)
        {
            foreach (var failure in result.Failures)
            {
                foreach (var (index, one) in failure.Cases.Index())
                {
                    var stories = Directory.CreateDirectory(Path.Combine(folder, FolderName)).FullName;
                    var path = Path.Combine(stories, AgentCommand.CaseName(failure, index));
                    var repro = AgentCommand.Repro(app, folder, failure, index);
                    var stored = new StoredStory(failure.Id, failure.Scenario, one.Iteration, repro, one.Story);
                    ResultFile.WriteJson($"{path}.json", stored);
                    ResultFile.Write($"{path}.txt", file => file.Write(Encoding.UTF8.GetBytes(stored.ToText())));
                }
            }
        }
    }
}
