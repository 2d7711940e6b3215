using System.Collections.Concurrent;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Hosting;
using Swarm.Agent.Planning;
using Swarm.Core.Runs;
using Swarm.Results;

namespace Swarm.Agent.Running;

/// <summary>One run, from claiming its folder to printing its verdict. It blocks the calling thread and needs no other.</summary>
internal sealed class RunExecution
{
    private static readonly TimeSpan Tick = TimeSpan.FromSeconds(1);

    private readonly ConcurrentQueue<Notice> _deferred = [];
    private readonly RunOptions _options;
    private readonly ActiveRun _run;
    private readonly Terminal _terminal;
    private readonly IReadOnlyList<Line> _heading;
    private volatile Action<Notice> _report;

    /// <summary>Claims the folder.</summary>
    /// <param name="invocation">Its app has this run's own plug-ins too.</param>
    /// <param name="asked">What is stored, once its secrets are hidden.</param>
    /// <param name="aimed">The same, with the local backend's addresses if there is one.</param>
    /// <param name="options">How the run is shown and kept.</param>
    public RunExecution(Invocation invocation, RunRequest asked, RunRequest aimed, RunOptions options)
    {
        (_options, _terminal, _report) = (options, invocation.Terminal, _deferred.Enqueue);
        using var services = AgentServices.ForChecks(invocation.App, aimed.Settings);
        var hidden = HiddenValues.Hide(asked, invocation.App);
        _heading = RunHeading.Of(hidden, services.Transport, isLocalBackend: !ReferenceEquals(asked, aimed), _terminal.MessageWidth);
        _run = new ActiveRun
        {
            Invocation = invocation,
            Request = aimed,
            PublicPlan = hidden.Plan,
            Secrets = HiddenValues.SecretsOf(aimed, invocation.App),
            Folder = options.KeepsFiles ? Claim(hidden, options.Folder ?? asked.Settings.Get(RunSettings.Out)) : null,
            Report = notice => _report(notice),
        };
        invocation.SecretsFound?.Invoke(_run.Secrets);
    }

    public RunOutcome Run()
    {
        var listeners = new Listeners(Warn);
        object? owner = null;
        RunOutcome outcome;
        try
        {
            (var host, owner) = CreateHost();
            _run.Invocation.App.Plugins.ForEach(plugin => listeners.Add(plugin.Listen(_run)));
            outcome = Finish(Drive(host, listeners), listeners);
        }
        catch (Exception error) when (error is UsageException or OperationCanceledException && _run.Folder is { } folder)
        {
            // A run that never began gives its folder back, so that the mended command can use it.
            StoredRun.Withdraw(folder);
            throw;
        }
        finally
        {
            if (Disposal.Try(owner) is { } cause)
            {
                Warn($"The run's agents did not close: {cause}");
            }

            listeners.Dispose();
        }

        if (!_options.Quiet)
        {
            RunSummary.Print(_terminal, outcome);
        }

        return outcome;
    }

    private static string Claim(RunRequest hidden, string? path)
    {
        var folder =
            ResultFolder.Create(path, string.Join('-', hidden.Plan.Scenarios.Where(plan => !plan.IsSupporting).Select(plan => plan.Name)));
        StoredRun.Write(folder, hidden);
        return folder;
    }

    private (ILoadHost Host, object Owner) CreateHost()
    {
        var (app, request) = (_run.Invocation.App, _run.Request);
        if (!_options.Quiet)
        {
            _terminal.Write(_heading);
        }

        if (app.Plugins.Find(plugin => plugin.Hosts(request)) is { } elsewhere)
        {
            var remote = elsewhere.CreateHost(_run);
            _run.Agents = remote.Agents;
            return (remote, remote);
        }

        var shard = request.Settings.Get(RunSettings.Shard);
        var name = shard is { Index: var index } ? FormattableString.Invariant($"shard-{index + 1}") : "local";
        var agent = LocalAgent.Create(app, request, name, shard ?? Shard.Whole, _terminal, services => services.AddSingleton(_run));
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

    private RunOutcome Finish(RunResult result, Listeners listeners)
    {
        listeners.Tell(listener => result = listener.Amend(result));
        List<string> footnotes = [];
        if (_run.Folder is { } folder)
        {
            var path = Path.Combine(folder, ResultFolder.ResultFile);
            try
            {
                ResultFolder.WriteJson(path, result);
                footnotes.Add($"Results: {ResultFolder.Show(folder)}");
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                _terminal.Error($"\"{path}\" was not written: {error.Message}");
                footnotes.Add($"Results: {ResultFolder.ResultFile} could not be written, so keep this output.");
            }
        }

        listeners.Tell(listener => listener.OnFinished(result));
        var explanations = result.Failures
            .SelectMany(failure => listeners.Ask(listener => listener.Explain(failure)).Select(line => (failure.Id, Line: line)))
            .ToLookup(explained => explained.Id, explained => explained.Line);
        return new RunOutcome(result, _run.Folder, explanations, [.. footnotes, .. listeners.Ask(listener => listener.Footnotes())]);
    }

    private void Warn(string text) => _terminal.Warn(_run.Secrets.Redact(text));
}
