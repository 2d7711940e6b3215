using System.Collections.Concurrent;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Hosting;
using Swarm.Agent.Planning;
using Swarm.Agent.Redaction;
using Swarm.Agent.Storage;
using Swarm.Core.Runs;
using Swarm.Results;

namespace Swarm.Agent.Running;

/// <summary>One run, from claiming its folder to printing its verdict. It blocks the calling thread and needs no other.</summary>
internal sealed class Execution
{
    private static readonly TimeSpan Tick = TimeSpan.FromSeconds(1);

    private readonly ConcurrentQueue<Notice> _deferred = [];
    private readonly PreparedRun _prepared;
    private readonly ExecutionOptions _options;
    private readonly ActiveRun _run;
    private readonly Terminal _terminal;
    private readonly IReadOnlyList<Line> _heading;
    private volatile Action<Notice> _report;

    /// <summary>Claims the folder.</summary>
    /// <param name="invocation">The command that makes the run.</param>
    /// <param name="hidden">What was asked for, without its secrets, as it is stored.</param>
    /// <param name="prepared">What is run.</param>
    /// <param name="isLocalBackend">Whether its targets are those of a backend that was started for it.</param>
    /// <param name="options">How the run is shown and kept.</param>
    public Execution(Invocation invocation, RunRequest hidden, PreparedRun prepared, bool isLocalBackend, ExecutionOptions options)
    {
        (_prepared, _options, _terminal, _report) = (prepared, options, invocation.Terminal, _deferred.Enqueue);
        _heading = PlanHeading.Of(hidden, prepared.Transport, isLocalBackend, _terminal.MessageWidth);
        _run = new ActiveRun
        {
            Invocation = invocation,
            Request = prepared.Request,
            PublicPlan = hidden.Plan,
            Secrets = prepared.Secrets,
            Folder = options.KeepsFiles ? Claim(hidden, options.Folder ?? prepared.Request.Settings.Get(GeneralSettings.Out)) : null,
            Report = notice => _report(notice),
        };
        invocation.SecretsFound?.Invoke(_run.Secrets);
    }

    public ExplainedResult Run()
    {
        var listeners = new Listeners(Warn);
        object? owner = null;
        ExplainedResult outcome;
        try
        {
            (var host, owner) = CreateHost();
            _prepared.App.All<IOutputFeature>().ToList().ForEach(feature => listeners.Add(feature.CreateOutput(_run)));
            outcome = Finish(Drive(host, listeners), listeners);
        }
        catch (Exception error) when (error is UsageException or OperationCanceledException && _run.Folder is { } folder)
        {
            // A run that never began gives its folder back, so that the mended command can use it.
            RequestFile.Withdraw(folder);
            throw;
        }
        finally
        {
            if (BoundedDisposal.Try(owner) is { } cause)
            {
                Warn($"The run's agents did not close: {cause}");
            }

            listeners.Dispose();
        }

        if (!_options.Quiet)
        {
            ResultSummary.Print(_terminal, outcome);
        }

        return outcome;
    }

    private static string Claim(RunRequest hidden, string? path)
    {
        var folder =
            ResultFolder.Create(path, string.Join('-', hidden.Plan.Scenarios.Where(plan => !plan.IsSupporting).Select(plan => plan.Name)));
        RequestFile.Write(folder, hidden);
        return folder;
    }

    private (ILoadHost Host, object Owner) CreateHost()
    {
        var (app, request) = (_run.Invocation.App, _run.Request);
        if (!_options.Quiet)
        {
            _terminal.Write(_heading);
        }

        if (app.LauncherOf(request) is IAgentLauncher launcher)
        {
            var remote = launcher.Launch(_run);
            _run.Agents = remote.Agents;
            return (remote, remote);
        }

        var shard = request.Settings.Get(GeneralSettings.Shard);
        var name = shard is { Index: var index } ? FormattableString.Invariant($"shard-{index + 1}") : "local";
        var agent = LocalAgent.Create(_prepared, name, shard ?? Shard.Whole, _terminal, services =>
        {
            services.AddSingleton(_run);
            _options.AddServices?.Invoke(services);
        });
        (_run.Agents, _run.Services) = (agent.Host.Agents, agent.Services);
        return (agent.Host, agent);
    }

    private RunResult Drive(ILoadHost host, Listeners listeners)
    {
        var controller = new RunController(_run.PublicPlan, host);
        controller.SnapshotReceived += snapshot => listeners.Tell(listener => listener.OnSnapshot(snapshot));
        controller.NoticeReported += notice => listeners.Tell(listener => listener.OnNotice(notice));

        // The controller calls listeners under a lock of its own, so what they report must wait until they have returned.
        void Tell(Notice notice) => controller.Report(notice with { Text = _run.Secrets.Redact(notice.Text) });
        void TellDeferred()
        {
            while (_deferred.TryDequeue(out var notice))
            {
                Tell(notice);
            }
        }

        _report = notice => (listeners.IsCalling ? _deferred.Enqueue : (Action<Notice>)Tell)(notice);
        TellDeferred();
        Task running;
        using (_run.Invocation.Interrupted.Register(Interrupt))
        {
            running = controller.Run();
            Progress.Show(_options.Quiet ? null : _terminal, show =>
            {
                while (Task.WaitAny([running], Tick) < 0)
                {
                    TellDeferred();
                    var current = controller.Current();
                    listeners.Tell(listener => listener.OnProgress(current));
                    show(current);
                }
            });
        }

        running.GetAwaiter().GetResult();
        _report = notice => Warn(notice.Text);
        TellDeferred();
        return controller.Current();
    }

    private void Interrupt()
    {
        _report(new Notice(NoticeKind.Interrupted, "The run was stopped by a signal.", StopsRun: true));
        Warn(
            $"Stopping. Running iterations get up to {Figures.Duration(_run.PublicPlan.Grace)}. A second signal exits at once, "
                + "with no result.json.");
    }

    private ExplainedResult Finish(RunResult result, Listeners listeners)
    {
        listeners.Tell(listener => result = listener.Amend(result));
        List<string> footnotes = [];
        if (_run.Folder is { } folder)
        {
            var path = Path.Combine(folder, StoredResult.FileName);
            try
            {
                ResultFile.WriteJson(path, result);
                footnotes.Add($"Results: {ResultFolder.Show(folder)}");
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                _terminal.Error($"\"{path}\" was not written: {error.Message}");
                footnotes.Add($"Results: {StoredResult.FileName} could not be written, so keep this output.");
            }
        }

        listeners.Tell(listener => listener.OnFinished(result));
        var explanations = result.Failures
            .SelectMany(failure => listeners.Ask(listener => listener.Explain(failure)).Select(line => (failure.Id, Line: line)))
            .ToLookup(explained => explained.Id, explained => explained.Line);
        return new ExplainedResult(result, _run.Folder, explanations, [.. footnotes, .. listeners.Ask(listener => listener.Footnotes())]);
    }

    private void Warn(string text) => _terminal.Warn(_run.Secrets.Redact(text));
}
