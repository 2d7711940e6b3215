using Swarm.Abstractions;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Hosting;
using Swarm.Agent.Planning;
using Swarm.Agent.Redaction;
using Swarm.Agent.Warming;
using Swarm.Core.Timing;

namespace Swarm.Agent.Running;

/// <summary>One or more runs against one backend. If that is the local backend, it lives as long as the session.</summary>
internal sealed class BackendSession : IDisposable
{
    private static readonly TimeSpan StartLimit = TimeSpan.FromMinutes(1);

    private readonly Invocation _invocation;
    private readonly LocalBackend? _backend;

    private BackendSession(Invocation invocation, LocalBackend? backend) => (_invocation, _backend) = (invocation, backend);

    /// <exception cref="UsageException">The local backend did not start.</exception>
    public static BackendSession Open(Invocation invocation, PreparedRun run)
    {
        invocation.SecretsFound?.Invoke(run.Secrets);
        if (run.App.LauncherOf(run.Request) is null)
        {
            CleanStart.Begin(run);
        }

        return new BackendSession(invocation, run.App.StartsBackend(run.Transport) ? StartBackend(invocation, run) : null);
    }

    /// <summary>Makes one run, on the calling thread, from its folder to its verdict.</summary>
    /// <exception cref="UsageException">It was refused before any load.</exception>
    public ExplainedResult Execute(PreparedRun run, ExecutionOptions options) =>
        new Execution(_invocation, run.Hidden, Aim(run), _backend, options).Run();

    /// <summary>
    /// Gives the run the local backend's addresses, if there is one. Only now is it known whether those need sockets, so the descriptor
    /// limit is checked here.
    /// </summary>
    /// <exception cref="UsageException">The run cannot fit this process.</exception>
    public PreparedRun Aim(PreparedRun run)
    {
        if (_backend is null)
        {
            return run;
        }

        var targets = _backend.Targets.Append(new("", _backend.Target)).Aggregate(
            SettingValues.Empty, (settings, target) => settings.With(TransportSettings.Targets, target.Value.AbsoluteUri, target.Key));
        TransportSettings.Apply(targets, run.Transport);
        var aimed = run with
        {
            Request = run.Request with { Settings = run.Request.Settings.Under(targets) },
            Secrets = run.Secrets.With(
                targets.List(TransportSettings.Targets).SelectMany(UrlSecrets.Of).Where(part => part.Length >= SecretText.ShortestGuess)),
        };
        return SocketBudget.ProblemHere(aimed.Request, run.App, run.Transport) is { } tooMany
            ? throw new UsageException(tooMany)
            : aimed;
    }

    public void Dispose()
    {
        if (BoundedDisposal.Try(_backend?.Server) is { } cause)
        {
            _invocation.Terminal.Warn($"The local backend did not stop: {cause}");
        }
    }

    private static LocalBackend StartBackend(Invocation invocation, PreparedRun run)
    {
        var options = run.Request.Settings.Values.Where(OptionValues.IsForServer)
            .ToDictionary(value => value.Key[OptionValues.ServerPrefix.Length..], value => value.Text, StringComparer.OrdinalIgnoreCase);
        using var limit = CancellationTokenSource.CreateLinkedTokenSource(invocation.Interrupted);
        limit.CancelAfter(StartLimit);
        try
        {
            var starting = DedicatedThread.Run(() => invocation.App.StartLocalBackend!(options, limit.Token)).Unwrap();
            return starting.WaitAsync(limit.Token).GetAwaiter().GetResult()
                ?? throw new InvalidOperationException("its start returned null.");
        }
        catch (Exception error)
        {
            invocation.Interrupted.ThrowIfCancellationRequested();
            var cause = limit.IsCancellationRequested
                ? "it took more than a minute."
                : run.Secrets.Redact(error.Message);
            throw new UsageException($"The local backend did not start: {cause}");
        }
    }
}
