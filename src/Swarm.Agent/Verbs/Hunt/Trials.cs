using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;
using Swarm.Agent.Faults;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Agent.Verbs.Repro;
using Swarm.Bots.Hosting;
using Swarm.Core.Failures;
using Swarm.Core.Instances;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Hunt;

/// <summary>Runs a scenario quietly, again and again. Each try is a whole run, so it starts from nothing, just as its repro will.</summary>
internal sealed class Trials(Invocation invocation, BackendSession session, PreparedRun prepared, TimeSpan maxDelay)
{
    // Far wider than the races that two messages can lose, so that hardly any is lost by luck.
    private static readonly TimeSpan MinShake = TimeSpan.FromMilliseconds(50);

    private readonly TimeSpan _holdPatience = (2 * maxDelay) + TimeSpan.FromMilliseconds(250);
    private RunRequest _hurried = prepared.Request;
    private TimeSpan? _longestPassed;
    private double _slowestMs;

    /// <summary>How many tries have been made.</summary>
    public int Count { get; private set; }

    /// <summary>Runs with a seed, and with random delays if given.</summary>
    public (RunResult Result, EventLog Events) Search(long seed, RandomDelays? delays) =>
        Run(RequestFor(prepared.Request, seed, []), [delays]);

    /// <summary>Tries a suspect, lazily, up to <paramref name="tries"/> times, and gives each try that failed the same way.</summary>
    public IEnumerable<Suspect> Repeat(Suspect suspect, int tries) => Repeat(suspect, tries, _hurried, _holdPatience);

    /// <summary>The same at other speeds: each message that no hold names is delayed at random, and differently in each try.</summary>
    public IEnumerable<Suspect> Shake(Suspect suspect, int tries) =>
        Repeat(suspect, tries, _hurried, MessageOrder.DefaultPatience, () =>
            new RandomDelays(suspect.Seed ^ Count, maxDelay > MinShake ? maxDelay : MinShake)
            {
                Share = 1,
                Spared = [.. suspect.Holds.SelectMany(hold => (BotEvent[])[hold.Held, hold.Until])],
            });

    /// <summary>The first try that fails with the timeouts that its repro will have; null if none does.</summary>
    public Suspect? Confirm(Suspect suspect, int tries) =>
        Repeat(suspect, tries, prepared.Request, MessageOrder.DefaultPatience).FirstOrDefault();

    /// <summary>Makes <see cref="Repeat(Suspect, int)"/> give up sooner on what <paramref name="found"/> waited for in vain.</summary>
    public void Hurry(Suspect found)
    {
        _hurried = ShortWaits.Of(prepared.Request, found.Result, _slowestMs);
        if (found.Failure.Cases is [{ LongestPassed: { } longest }, ..])
        {
            var grace = (2 * CutOffRule.StuckFactor * longest) + _holdPatience;
            _hurried = _hurried with { Plan = _hurried.Plan with { Grace = grace < _hurried.Plan.Grace ? grace : _hurried.Plan.Grace } };
        }
    }

    /// <summary>Writes a new folder under <c>--out</c>, and gives its path and the failure as it is stored there.</summary>
    public (string Folder, FailureGroup Failure) Keep(Suspect suspect)
    {
        var (name, parent) = ($"hunt-{suspect.Failure.Scenario}", prepared.Request.Settings.Get(GeneralSettings.Out));
        var folder = ResultFolder.Create(ResultFolder.NewPath(parent ?? ResultFolder.DefaultParent, name), name);
        var request = RequestFor(prepared.Request, suspect.Seed, suspect.Delays, suspect.Holds);
        var failures = suspect.Result.Failures.OrderBy(failure => failure.Id != suspect.Failure.Id)
            .Select(failure => failure with { Cases = [.. failure.Cases.Select(one => one with { IsRace = true })] });
        return (folder, FoundFolder.Write(invocation.App, folder, request, suspect.Result with { Failures = [.. failures] }).Failures[0]);
    }

    private static RunRequest RequestFor(
        RunRequest request, long seed, IEnumerable<MessageDelay> delays, params IEnumerable<MessageHold> holds) => new(
            request.Plan with { Seed = seed },
            new SettingValues(
            [
                .. request.Settings.Values,
                .. delays.Select(delay => new SettingValue(FaultSettings.Delays.Name, $"{delay}")),
                .. holds.Select(hold => new SettingValue(FaultSettings.Holds.Name, $"{hold}")),
            ]));

    private IEnumerable<Suspect> Repeat(
        Suspect suspect, int tries, RunRequest request, TimeSpan holdPatience, Func<RandomDelays>? shake = null)
    {
        for (var tried = 0; tried < tries; tried++)
        {
            var order = new MessageOrder(suspect.Holds, holdPatience);
            var (result, events) = Run(RequestFor(request, suspect.Seed, suspect.Delays), order, shake?.Invoke());
            if (order.HasGivenUp)
            {
                // That order cannot be had, and a hold that runs out is only a long delay.
                yield break;
            }

            if (result.Verdict != Verdict.Invalid && result.Failures.FirstOrDefault(IsAlike) is { } failure)
            {
                yield return suspect with { Result = result, Failure = failure, Events = events };
            }
        }

        bool IsAlike(FailureGroup failure) => FailureReader.AreAlike(failure, suspect.Failure);
    }

    private (RunResult Result, EventLog Events) Run(RunRequest one, params ISpawnHook?[] faults)
    {
        var events = new EventLog();
        var options = new ExecutionOptions { Quiet = true, KeepsFiles = false, AddServices = AddServices };
        var result = session.Execute(prepared with { Request = one }, options).Result;
        invocation.Interrupted.ThrowIfCancellationRequested();

        // The first try pays for compiling code at both ends, so its times stand only until there are others.
        var isWarm = ++Count > 2;
        _slowestMs = Math.Max(isWarm ? _slowestMs : 0, ShortWaits.SlowestMs(result, operation => operation.MaxMs));
        if (LoneIteration.HasPassed(result))
        {
            var took = LoneIteration.LengthOf(result);
            _longestPassed = isWarm && _longestPassed > took ? _longestPassed : took;
        }

        return (result, events);

        void AddServices(IServiceCollection services)
        {
            services.AddSingleton<ISpawnHook>(events).AddSingleton(new Rerun { LongestPassed = _longestPassed });
            foreach (var fault in faults.OfType<ISpawnHook>())
            {
                services.AddSingleton(fault);
            }
        }
    }
}
