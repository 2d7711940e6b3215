using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Hosting;
using Swarm.Agent.Planning;
using Swarm.Agent.Steering;
using Swarm.Agent.Storage;
using Swarm.Core.Runs;
using Swarm.Results;

namespace Swarm.Agent.Running;

/// <summary>One run, from claiming its folder to printing its verdict. It blocks the calling thread and needs no other.</summary>
internal sealed class Execution
{
    private static readonly TimeSpan Tick = TimeSpan.FromSeconds(1);

    private readonly PreparedRun _prepared;
    private readonly ExecutionOptions _options;
    private readonly ActiveRun _run;
    private readonly Terminal _terminal;
    private readonly IReadOnlyList<Line> _heading;
    private readonly NoticeRelay _notices;
    private string? _missingTarget;

    /// <summary>Claims the folder.</summary>
    /// <param name="invocation">The command that makes the run.</param>
    /// <param name="hidden">What was asked for, without its secrets, as it is stored.</param>
    /// <param name="prepared">What is run.</param>
    /// <param name="backend">The backend that was started for it, if any.</param>
    /// <param name="options">How the run is shown and kept.</param>
    public Execution(Invocation invocation, RunRequest hidden, PreparedRun prepared, LocalBackend? backend, ExecutionOptions options)
    {
        (_prepared, _options, _terminal) = (prepared, options, invocation.Terminal);
        _notices = new NoticeRelay(_terminal, prepared.Secrets);
        _heading = PlanHeading.Of(hidden, prepared.Transport, isLocalBackend: backend is not null, _terminal.MessageWidth);
        _run = new ActiveRun
        {
            Invocation = invocation,
            Request = prepared.Request,
            PublicPlan = hidden.Plan,
            Secrets = prepared.Secrets,
            Folder = options.KeepsFiles ? Claim(hidden, options.Folder ?? prepared.Request.Settings.Get(GeneralSettings.Out)) : null,
            Report = _notices.Report,
            IsQuiet = options.Quiet,
            HasLocalBackend = backend is not null,
            LocalMetrics = backend?.Metrics,
        };
        invocation.SecretsFound?.Invoke(_run.Secrets);
    }

    public ExplainedResult Run()
    {
        try
        {
            var outcome = HostAndRun();
            if (!_options.Quiet)
            {
                ResultSummary.Print(_terminal, outcome);
            }

            return outcome;
        }
        finally
        {
            _run.Afterwards.ForEach(action => action());
        }
    }

    private static string Claim(RunRequest hidden, string? path)
    {
        var folder = ResultFolder.Create(path, string.Join('-', hidden.Plan.Named.Select(plan => plan.Name)));
        RequestFile.Write(folder, hidden);
        return folder;
    }

    private ExplainedResult HostAndRun()
    {
        object? owner = null;
        try
        {
            using var outputs = new RunOutputs(Warn, TimeProvider.System);
            RunResult result;
            using (StrayExceptions.Watch(_notices.Report))
            {
                (var host, owner) = CreateHost();
                var controller = _run.Controller = new RunController(_run.PublicPlan, host);
                _run.Helm = _options.IsSteerable ? new Helm(_prepared, host, controller, _terminal) : null;
                var created = _prepared.App.All<IOutputFeature>().Select(feature => feature.CreateOutput(_run));
                foreach (var output in created.OfType<RunOutput>())
                {
                    outputs.Add(output);
                }

                result = Drive(controller, outputs);
            }

            return Conclusion.Of(_run, result, outputs);
        }
        catch (Exception error) when (error is UsageException or OperationCanceledException && _run.Folder is { } folder)
        {
            // A run that was refused gives its folder back, so that the mended command can use it.
            RequestFile.Withdraw(folder);
            throw;
        }
        finally
        {
            if (BoundedDisposal.Try(owner) is { } cause)
            {
                Warn($"The run's agents did not close: {cause}");
            }
        }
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

    private RunResult Drive(RunController controller, RunOutputs outputs)
    {
        outputs.Start(new RunStart(_run.PublicPlan, _run.Folder));
        controller.SecondEnded += outputs.Second;
        _notices.Open(controller);
        Task running;
        using (_run is { Helm: { } helm, Folder: { } folder } ? SteeringPipe.Open(folder, helm, Warn) : null)
        using (_run.Invocation.Interrupted.Register(Interrupt))
        {
            running = controller.Run();
            Progress.Show(_options.Quiet ? null : _terminal, Follow, show => _run.Helm is null ? null : Keyboard.Listen(_run.Helm, show));
        }

        running.GetAwaiter().GetResult();
        NoteMissingTarget(controller.Current());
        _notices.Close();
        _run.Helm?.Close();
        var result = controller.Current();
        return _missingTarget is null || MissingTarget.HasMoreToKeep(result, _prepared.Transport)
            ? result
            : throw new UsageException(_missingTarget);

        void Follow(Action<RunResult> show)
        {
            while (Task.WaitAny([running], Tick) < 0)
            {
                var current = controller.Current();
                NoteMissingTarget(current);
                outputs.Progress(current);
                show(current);
            }
        }
    }

    private void NoteMissingTarget(RunResult soFar)
    {
        if (_missingTarget is null && MissingTarget.ProblemIn(soFar, _prepared.Transport) is { } problem)
        {
            _missingTarget = problem;
            _notices.Report(new Notice(NoticeKind.Invalid, problem, StopsRun: true));
        }
    }

    private void Interrupt()
    {
        _notices.Report(new Notice(NoticeKind.Interrupted, "The run was stopped by a signal.", StopsRun: true));
        Warn(
            $"Stopping. Running iterations get up to {Figures.Duration(_run.PublicPlan.Grace)}. A second signal exits at once, "
                + "with no result.json.");
    }

    private void Warn(string text) => _terminal.Warn(_run.Secrets.Redact(text));
}
