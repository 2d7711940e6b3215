using System.Globalization;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;
using Swarm.Agent.Faults;
using Swarm.Agent.Repro;
using Swarm.Agent.Running;
using Swarm.Bots.Hosting;
using Swarm.Core.Results;

namespace Swarm.Agent.Hunt;

/// <summary>Runs a scenario quietly, again and again. Each try is a whole run, so it starts from nothing, just as its repro will.</summary>
internal sealed class Trials(RunSession session, RunRequest request, CancellationToken interrupted)
{
    private static readonly TimeSpan ShortestPatience = TimeSpan.FromMilliseconds(500);

    private RunRequest _request = request;
    private double _slowestMs;
    private int _count;

    /// <summary>The wait timeout that <see cref="ShortenWaits"/> has set, if it has.</summary>
    public TimeSpan? ShortenedWait { get; private set; }

    /// <summary>Runs with a seed, and with random delays if given.</summary>
    public RunOutcome Explore(long seed, RandomDelays? delays) => Run(seed, [], new RunOptions
    {
        KeepsFiles = false,
        Plugins = delays is null ? [] : [new ServicesPlugin(services => services.AddSingleton<ISpawnHook>(delays))],
    });

    /// <summary>The outcome if the suspect fails the same way again, and else null. Only then is <paramref name="folder"/> kept.</summary>
    public RunOutcome? Repeat(Suspect suspect, string? folder = null)
    {
        var outcome = Run(suspect.Seed, suspect.Delays, new RunOptions { KeepsFiles = folder is not null, Folder = folder });
        if (outcome.Result.Failures.Any(failure => failure.Id == suspect.Failure.Id))
        {
            return outcome;
        }

        if (outcome.Folder is not null)
        {
            Directory.Delete(outcome.Folder, recursive: true);
        }

        return null;
    }

    /// <summary>Whether it fails the same way in two tries of three. One in three would let a case shrink until it hardly ever fails.</summary>
    public bool UsuallyFails(Suspect suspect)
    {
        var first = Repeat(suspect) is not null;
        return first == (Repeat(suspect) is not null) ? first : Repeat(suspect) is not null;
    }

    /// <summary>
    /// If a wait timed out in <paramref name="failed"/>, makes later ones give up after three times the slowest wait or call that
    /// has ended well. Shrinking and counting would otherwise sit out dozens of full timeouts.
    /// </summary>
    public void ShortenWaits(RunResult failed)
    {
        var timedOut = failed.Operations.Where(operation => operation is { Kind: OperationKind.Wait, Errors: > 0 }).Max(operation => operation.MaxMs);
        var patience = Math.Ceiling(Math.Max(ShortestPatience.TotalMilliseconds, 3 * _slowestMs));
        if (ShortenedWait is null && patience < timedOut)
        {
            ShortenedWait = TimeSpan.FromMilliseconds(patience);
            var text = string.Create(CultureInfo.InvariantCulture, $"{patience}ms");
            _request = _request with { Settings = _request.Settings.With(TransportSettings.WaitTimeout, text) };
        }
    }

    private RunOutcome Run(long seed, IEnumerable<MessageDelay> delays, RunOptions options)
    {
        var settings = new SettingValues([.. _request.Settings.Values, .. delays.Select(delay => new SettingValue(FaultSettings.Delays.Name, $"{delay}"))]);
        var outcome = session.Execute(new RunRequest(_request.Plan with { Seed = seed }, settings), options with { Quiet = true });
        interrupted.ThrowIfCancellationRequested();

        // The first try pays for compiling code at both ends, so its times stand only until there are others.
        var slowest = outcome.Result.Operations.Where(operation => operation is { Kind: OperationKind.Wait or OperationKind.Call, Errors: 0 })
            .Max(operation => operation.MaxMs) ?? 0;
        _slowestMs = ++_count <= 2 ? slowest : Math.Max(_slowestMs, slowest);
        return outcome;
    }
}
