using System.Globalization;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;
using Swarm.Agent.Faults;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Bots.Hosting;
using Swarm.Core.Failures;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Hunt;

/// <summary>Runs a scenario quietly, again and again. Each try is a whole run, so it starts from nothing, just as its repro will.</summary>
internal sealed class Trials(Invocation invocation, BackendSession session, PreparedRun prepared)
{
    private static readonly TimeSpan ShortestPatience = TimeSpan.FromMilliseconds(500);

    private RunRequest _request = prepared.Request;
    private double _slowestMs;
    private int _count;

    /// <summary>The wait timeout that <see cref="ShortenWaits"/> has set, if it has.</summary>
    public TimeSpan? ShortenedWait { get; private set; }

    /// <summary>Runs with a seed, and with random delays if given.</summary>
    public RunResult Explore(long seed, RandomDelays? delays) =>
        Run(RequestFor(seed, []), delays is null ? null : services => services.AddSingleton<ISpawnHook>(delays));

    /// <summary>Tries a suspect, lazily, up to <paramref name="tries"/> times, and gives each try that failed the same way.</summary>
    public IEnumerable<Suspect> Repeat(Suspect suspect, int tries) =>
        from _ in Enumerable.Range(0, tries)
        let result = Run(RequestFor(suspect.Seed, suspect.Delays), addServices: null)
        where result.Verdict != Verdict.Invalid
        from failure in result.Failures.Where(failure => FailureReader.AreAlike(failure, suspect.Failure)).Take(1)
        select suspect with { Result = result, Failure = failure };

    /// <summary>Writes what <c>repro</c> needs into a new folder under <c>--out</c>, and gives its path.</summary>
    public string Keep(Suspect suspect)
    {
        var name = $"hunt-{suspect.Failure.Scenario}";
        var folder =
            ResultFolder.Create(ResultFolder.NewPath(_request.Settings.Get(GeneralSettings.Out) ?? ResultFolder.DefaultParent, name), name);
        RequestFile.Write(folder, HiddenValues.Hide(RequestFor(suspect.Seed, suspect.Delays), invocation.App));
        ResultFolder.Refusing(folder, () => ResultFile.WriteJson(Path.Combine(folder, StoredResult.FileName), suspect.Result));
        return folder;
    }

    /// <summary>
    /// If a wait timed out in <paramref name="failed"/>, makes later ones give up after three times the slowest wait or call that
    /// has ended well. Shrinking and counting would otherwise sit out dozens of full timeouts.
    /// </summary>
    public void ShortenWaits(RunResult failed)
    {
        var timedOut = failed.Operations.Where(operation => operation is { Kind: OperationKind.Wait, Errors: > 0 })
            .Max(operation => operation.MaxMs);
        var patience = Math.Ceiling(Math.Max(ShortestPatience.TotalMilliseconds, 3 * _slowestMs));
        if (ShortenedWait is null && patience < timedOut)
        {
            ShortenedWait = TimeSpan.FromMilliseconds(patience);
            var text = string.Create(CultureInfo.InvariantCulture, $"{patience}ms");
            _request = _request with { Settings = _request.Settings.With(TransportSettings.WaitTimeout, text) };
        }
    }

    private RunRequest RequestFor(long seed, IEnumerable<MessageDelay> delays) => new(
        _request.Plan with { Seed = seed },
        new SettingValues(
            [.. _request.Settings.Values, .. delays.Select(delay => new SettingValue(FaultSettings.Delays.Name, $"{delay}"))]));

    private RunResult Run(RunRequest one, Action<IServiceCollection>? addServices)
    {
        var options = new ExecutionOptions { Quiet = true, KeepsFiles = false, AddServices = addServices };
        var result = session.Execute(prepared with { Request = one }, options).Result;
        invocation.Interrupted.ThrowIfCancellationRequested();

        // The first try pays for compiling code at both ends, so its times stand only until there are others.
        var slowest = result.Operations.Where(operation => operation is { Kind: OperationKind.Wait or OperationKind.Call, Errors: 0 })
            .Max(operation => operation.MaxMs) ?? 0;
        _slowestMs = ++_count <= 2 ? slowest : Math.Max(_slowestMs, slowest);
        return result;
    }
}
