using System.Globalization;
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
internal sealed class StoriesFeature : ISettingsFeature, IServicesFeature, IOutputFeature
{
    public const string FolderName = "stories";

    public static readonly Setting<bool> Strict =
        Setting.Switch("strict", "Fail a module method that resumes off its scheduler. On in NUnit tests.");

    public IReadOnlyList<Setting> Settings => [Strict];

    /// <summary>A case's name in files and after <c>repro DIR</c>: its failure's id, and from the second on its number.</summary>
    public static string NameOf(FailureGroup failure, int index) =>
        index == 0 ? failure.Id : string.Create(CultureInfo.InvariantCulture, $"{failure.Id}-{index + 1}");

    /// <summary>The command that runs one of a failure's cases again; null if it has no such case.</summary>
    public static string? CommandFor(AppDefinition app, string folder, FailureGroup failure, int index) =>
        index < failure.Cases.Count ? AgentCommand.Of(app, "repro", ResultFolder.Show(folder), NameOf(failure, index)) : null;

    public void AddServices(IServiceCollection services, RunRequest request)
    {
        if (request.Settings.Has(Strict))
        {
            services.PostConfigure<BotOptions>(bots => bots.Strict = request.Settings.Get(Strict));
        }
    }

    public RunListener CreateOutput(ActiveRun run) => new Teller(run);

    private sealed class Teller(ActiveRun run) : RunListener
    {
        public override RunResult Amend(RunResult result) =>
            result with { Failures = [.. result.Failures.Select(failure => failure with { Repro = CommandFor(failure, 0) })] };

        public override void OnFinished(RunResult result)
        {
            foreach (var failure in run.Folder is null ? [] : result.Failures)
            {
                foreach (var (index, one) in failure.Cases.Index())
                {
                    var path =
                        Path.Combine(Directory.CreateDirectory(Path.Combine(run.Folder!, FolderName)).FullName, NameOf(failure, index));
                    var stored = new StoredStory(failure.Id, failure.Scenario, one.Iteration, CommandFor(failure, index), one.Story);
                    ResultFile.WriteJson($"{path}.json", stored);
                    ResultFile.Write($"{path}.txt", file => file.Write(Encoding.UTF8.GetBytes(stored.ToText())));
                }
            }
        }

        public override IEnumerable<string> Explain(FailureGroup failure)
        {
            // A story that is nothing but its failure would only repeat the message above it.
            if (failure.Cases is [{ Story.Steps.Count: > 1 } first, ..])
            {
                var file =
                    run.Folder is null ? "" : $", in full in {ResultFolder.Show(Path.Combine(run.Folder, FolderName, failure.Id))}.txt";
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

        private string? CommandFor(FailureGroup failure, int index) =>
            run.Folder is null ? null : StoriesFeature.CommandFor(run.Invocation.App, run.Folder, failure, index);
    }
}
