using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Core.Blackboard;
using Swarm.Core.Statistics;
using Swarm.Results;

namespace Swarm.Core.Instances;

/// <summary>
/// Holds one scenario's iterations that the end of the run cut off, until all agents have drained and <see cref="CutOffRule"/> can say
/// which of them have failed. The agents pool what they know on the blackboard. There is at most one such iteration to an instance.
/// </summary>
internal sealed class CutOffIterations(AgentRun agent, int scenario, string name)
{
    private const string HeldMark = "held by the backend";

    // A story costs kilobytes, and a whole crowd can be cut off at once.
    private const int MaxDescribed = 100;

    private readonly ConcurrentQueue<Undecided> _undecided = new();
    private readonly ConcurrentDictionary<bool, FailureGroup> _examples = new();
    private long _heldUntil;
    private int _described;

    /// <summary>Whether any of the scenario's iterations has waited for partners.</summary>
    public bool HasPartners { get; set; }

    public LongestPass Longest { get; } = new(agent.Clock, agent.Rerun?.LongestPassed);

    private string LongestMark => $"longest iteration of {name}";

    private string OldestMark => $"oldest cut-off iteration of {name}";

    /// <summary>Notes that an iteration did not pass, and ended just now before it had looked for partners.</summary>
    public void NoteHeld() => Peak.Raise(ref _heldUntil, agent.Clock.SharedNow.UtcTicks);

    /// <summary>Keeps the iteration's sample if it may yet turn out to have failed, and says whether it did.</summary>
    /// <param name="sample">How it is counted if it has not.</param>
    /// <param name="iteration">What is known of it.</param>
    /// <param name="miss">The wait for partners that ended it, if one did.</param>
    /// <param name="describe">Gives its failure if it has.</param>
    public bool TryKeep(in Sample sample, CutOffIteration iteration, MissedPartner? miss, Func<FailureGroup> describe)
    {
        if (miss is null && !CutOffRule.IsOverdue(iteration, Longest.Value ?? TimeSpan.Zero))
        {
            return false;
        }

        FailureGroup? own = null;
        if (Interlocked.Increment(ref _described) <= MaxDescribed || !_examples.ContainsKey(miss is null))
        {
            _examples.TryAdd(miss is null, (own = describe()) with { Cases = [] });
        }

        _undecided.Enqueue(new Undecided(sample, iteration, miss, own ?? _examples[miss is null]));
        return true;
    }

    /// <summary>Tells the other agents what this one saw, once it has drained.</summary>
    public Task Publish() => Task.WhenAll(
        agent.Blackboard.RaiseMark(LongestMark, Longest.Value?.Ticks + 1 ?? 0),
        agent.Blackboard.RaiseMark(
            OldestMark, _undecided.Where(one => one.Miss is null).Select(one => one.Iteration.Took.Ticks).DefaultIfEmpty().Max()),
        agent.Blackboard.RaiseMark(HeldMark, HasPartners ? _heldUntil : 0));

    /// <summary>Counts the iterations, once every agent has published.</summary>
    public async Task Decide()
    {
        if (_undecided.IsEmpty)
        {
            return;
        }

        var places = _undecided.Select(undecided => undecided.Miss?.Place).OfType<string>();
        var asked = places.Concat([LongestMark, OldestMark, HeldMark]).Distinct()
            .ToDictionary(mark => mark, mark => agent.Blackboard.RaiseMark(mark, 0));
        await Task.WhenAll(asked.Values);
        var longestPassed = asked[LongestMark].Result - 1;
        TimeSpan? longest = longestPassed < 0 ? null : TimeSpan.FromTicks(longestPassed);
        DateTimeOffset TimeOf(string mark) => new(asked[mark].Result, TimeSpan.Zero);
        var oldest = TimeSpan.FromTicks(asked[OldestMark].Result);
        CountAll(longest, undecided => undecided.Miss is { } miss
            ? CutOffRule.HasPartnerFailed(miss.Deadline, TimeOf(miss.Place), TimeOf(HeldMark))
            : longest is { } limit && CutOffRule.IsOverdue(undecided.Iteration, limit)
                && CutOffRule.IsStuck(undecided.Iteration with { Took = oldest }, limit));
    }

    /// <summary>Counts as cancelled whatever could not be decided, and says how many there were.</summary>
    public int GiveUp() => CountAll(longest: null, static _ => false);

    private int CountAll(TimeSpan? longest, Func<Undecided, bool> hasFailed)
    {
        var counted = 0;
        for (; _undecided.TryDequeue(out var undecided); counted++)
        {
            var (sample, failed) = (undecided.Sample, hasFailed(undecided));
            agent.Statistics.Record(scenario, failed ? new Sample(sample.Operation, sample.Start, sample.End, Outcome.Timeout) : sample);
            if (failed)
            {
                var cases = undecided.Failure.Cases.Select(one => one with { LongestPassed = longest });
                agent.Fail(undecided.Failure with { Cases = [.. cases] });
            }
            else if (undecided.Miss is { } miss)
            {
                agent.Notify(new Notice(NoticeKind.Warning, $"{name} was left without partners for {miss.Wait} when the run ended."));
            }
        }

        return counted;
    }

    private sealed record Undecided(Sample Sample, CutOffIteration Iteration, MissedPartner? Miss, FailureGroup Failure);
}
