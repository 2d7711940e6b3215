using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Hosting;
using Swarm.Agent.Planning;
using Swarm.Core.Runs;

namespace Swarm.Agent.Running;

/// <summary>One or more runs against one backend. If that is the local backend, it lives as long as the session.</summary>
internal sealed class RunSession : IDisposable
{
    private static readonly TimeSpan StartLimit = TimeSpan.FromMinutes(1);

    private readonly Invocation _invocation;
    private readonly LocalBackend? _backend;

    private RunSession(Invocation invocation, LocalBackend? backend) => (_invocation, _backend) = (invocation, backend);

    public static bool StartsBackend(SwarmApp app, TransportOptions transport) =>
        app.StartLocalBackend is not null && !TransportSettings.TargetsOf(transport).Any();

    /// <exception cref="UsageException">The local backend did not start.</exception>
    public static RunSession Open(Invocation invocation, RunRequest request)
    {
        using var services = AgentServices.ForChecks(invocation.App, request.Settings);
        return new RunSession(invocation, StartsBackend(invocation.App, services.Transport) ? StartBackend(invocation, request) : null);
    }

    /// <summary>Makes one run, on the calling thread, from its folder to its verdict.</summary>
    /// <exception cref="UsageException">It was refused before any load.</exception>
    public RunOutcome Execute(RunRequest request, RunOptions options)
    {
        CheckFit(request);
        var invocation = _invocation with { App = _invocation.App.Copy() };
        invocation.App.Plugins.AddRange(options.Plugins);
        return new RunExecution(invocation, request, AimedAtBackend(request), options).Run();
    }

    /// <summary>Checks the descriptor limit for the local backend, of which planning cannot know whether it has sockets.</summary>
    /// <exception cref="UsageException">The request cannot fit this process.</exception>
    public void CheckFit(RunRequest request)
    {
        if (_backend is null)
        {
            return;
        }

        var aimed = AimedAtBackend(request);
        using var services = AgentServices.ForChecks(_invocation.App, aimed.Settings);
        if (DescriptorBudget.ProblemHere(aimed, _invocation.App, services.Transport) is { } tooMany)
        {
            throw new UsageException(tooMany);
        }
    }

    public void Dispose()
    {
        if (Disposal.Try(_backend?.Server) is { } cause)
        {
            _invocation.Terminal.Warn($"The local backend did not stop: {cause}");
        }
    }

    private static LocalBackend StartBackend(Invocation invocation, RunRequest request)
    {
        var options = request.Settings.Values.Where(OptionValues.IsForServer)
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
                : HiddenValues.SecretsOf(request, invocation.App).Redact(error.Message);
            throw new UsageException($"The local backend did not start: {cause}");
        }
    }

    private RunRequest AimedAtBackend(RunRequest request) => _backend is null ? request : request with
    {
        Settings = _backend.Targets.Append(new("", _backend.Target)).Aggregate(
            request.Settings, (settings, target) => settings.With(TransportSettings.Targets, target.Value.AbsoluteUri, target.Key)),
    };
}
