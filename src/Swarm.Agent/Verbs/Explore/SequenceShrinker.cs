using Swarm.Results;

namespace Swarm.Agent.Verbs.Explore;

/// <summary>
/// Makes a failing sequence simpler: fewer moves, then fewer at the same time, then earlier arguments. It hands out candidates in rounds,
/// since a round takes little longer than one of them.
/// </summary>
/// <param name="start">A sequence that has failed.</param>
/// <param name="hint">A shorter one that seemed to, which is tried first.</param>
/// <param name="failingShare">The share of its tries in which the sequence has failed again, or 0 if that is not known.</param>
internal sealed class SequenceShrinker(MoveScript start, MoveScript hint, double failingShare)
{
    private const int MinPasses = 3;
    private const int MaxPasses = 10;
    private const double ChanceOfMiss = 0.02;
    private const int LongestForPairs = 9;
    private const int CandidatesInView = 1000;

    private static readonly double[] SharesMerged = [1, 0.5, 0.25];

    private readonly Dictionary<string, int> _tries = [];
    private List<MoveStep[]> _merged = [];
    private int _roundsAtThisLength;

    public MoveScript Best => History[^1];

    /// <summary>Every sequence that has been the best.</summary>
    public List<MoveScript> History { get; } = [Numbered(start, from: 0)];

    /// <summary>Whether one of its last few rounds has saved a move, or it has not had that many yet.</summary>
    public bool IsGaining => _roundsAtThisLength < MinPasses;

    // A race does not come back every time. The rarer it is, the more passes a candidate gets before it is given up.
    private int Passes { get; } =
        failingShare > 0 ? Math.Clamp((int)Math.Ceiling(Math.Log(ChanceOfMiss) / Math.Log(1 - failingShare)), MinPasses, MaxPasses)
        : MinPasses;

    /// <summary>Up to that many sequences to try; none when nothing is left.</summary>
    public List<MoveScript> NextRound(int width)
    {
        var steps = Best.Steps;
        _roundsAtThisLength++;

        // A move that was refused has mostly changed nothing.
        var bold = _merged.Append(Keep(steps, (step, index) => step.Outcome is null || step.HasWorked() || index == steps.Count - 1));
        var all = bold.Select(candidate => (Steps: candidate, Passes, IsBold: true))
            .Concat(Shorter(steps).Concat(Calmer(steps)).Select(candidate => (Steps: candidate, Passes, IsBold: false)))
            .Concat(Plainer(steps).Select(candidate => (Steps: candidate, Passes: 1, IsBold: false)))
            .Where(candidate => candidate.Steps.Length < steps.Count || !candidate.Steps.SequenceEqual(steps))
            .Select(candidate => (candidate.Steps, candidate.Passes, candidate.IsBold, Key: KeyOf(candidate.Steps)))
            .DistinctBy(candidate => candidate.Key)
            .Where(candidate => _tries.GetValueOrDefault(candidate.Key) < candidate.Passes)
            .Take(CandidatesInView);
        var round = (
            from candidate in all
            from pass in Enumerable.Range(0, candidate.Passes).Skip(_tries.GetValueOrDefault(candidate.Key))
            orderby candidate.IsBold ? 0 : pass
            select candidate).Take(width).ToList();
        round.ForEach(candidate => _tries[candidate.Key] = _tries.GetValueOrDefault(candidate.Key) + 1);
        var hints = Enumerable.Repeat(Numbered(hint, start.Steps.Count), History.Count == 1 && hint.Steps.Count < steps.Count ? Passes : 0);
        return [.. hints.Take(round.Count), .. round.Select(candidate => Best with { Steps = candidate.Steps })];
    }

    /// <summary>Takes what the candidates that failed the same way really played.</summary>
    public void Learn(IReadOnlyList<MoveScript> failed)
    {
        if (failed.MinBy(SizeOf) is { } smallest && SizeOf(smallest).CompareTo(SizeOf(Best)) < 0)
        {
            _roundsAtThisLength = smallest.Steps.Count < Best.Steps.Count ? 0 : _roundsAtThisLength;
            History.Add(smallest);

            // What each of them could do without, all may be able to do without at once, or else the shorter half or quarter of them.
            var kin = failed.OrderBy(SizeOf).Select(other => other.Steps.Select(step => step.Id).ToHashSet())
                .Where(ids => Best.Steps.Any(step => ids.Contains(step.Id))).ToList();
            _merged = [.. SharesMerged.Select(share => kin[..(int)Math.Ceiling(share * kin.Count)])
                .Select(some => Keep(Best.Steps, (step, _) => some.TrueForAll(ids => ids.Contains(step.Id))))];
        }
    }

    private static MoveScript Numbered(MoveScript script, int from) =>
        script with { Steps = [.. script.Steps.Select((step, index) => step with { Id = from + index })] };

    private static (int Moves, int Overlaps, int Gaps, long Ranks) SizeOf(MoveScript script) => (
        script.Steps.Count,
        script.Steps.Count(step => step.OverlapMs is not null),
        script.Steps.Sum(step => step.OverlapMs ?? 0),
        script.Steps.SelectMany(step => step.Arguments).Sum(argument => argument.Rank));

    private static string KeyOf(MoveStep[] steps) => string.Join(
        '\n', steps.Select(step => (step.Part, step.OverlapMs, step.Move, string.Join('\t', step.Arguments.Select(one => one.Key)))));

    // A move that ran beside one that is left out must not join the moves before that one.
    private static MoveStep[] Keep(IReadOnlyList<MoveStep> steps, Func<MoveStep, int, bool> keeps)
    {
        List<MoveStep> kept = [];
        var isFirstOfItsTime = true;
        foreach (var (index, step) in steps.Index())
        {
            isFirstOfItsTime |= step.OverlapMs is null;
            if (keeps(step, index))
            {
                kept.Add(isFirstOfItsTime ? step with { OverlapMs = null } : step);
                isFirstOfItsTime = false;
            }
        }

        return [.. kept];
    }

    private static MoveStep[] With(IReadOnlyList<MoveStep> steps, int index, MoveStep changed) =>
        [.. steps.Take(index), changed, .. steps.Skip(index + 1)];

    private static MoveStep[] With(IReadOnlyList<MoveStep> steps, int index, int position, long rank) => With(
        steps,
        index,
        steps[index] with { Arguments = [.. steps[index].Arguments.Select((old, at) => at == position ? MoveArgument.At(rank) : old)] });

    private static IEnumerable<MoveStep[]> Calmer(IReadOnlyList<MoveStep> steps) => (
        from one in steps.Index()
        where one.Item.OverlapMs is not null
        from overlap in (int?[])[null, 0]
        select With(steps, one.Index, one.Item with { OverlapMs = overlap }))
        .Prepend([.. steps.Select(step => step with { OverlapMs = null })]);

    // The first choice, then half way back, a quarter, and so on: that finds a limit in a wide range in a few rounds.
    private static IEnumerable<MoveStep[]> Plainer(IReadOnlyList<MoveStep> steps) =>
        from one in steps.Index()
        from argument in one.Item.Arguments.Index()
        from back in Enumerable.Range(0, 33).Select(halvings => argument.Item.Rank >> halvings).TakeWhile(back => back > 0)
        select With(steps, one.Index, argument.Index, argument.Item.Rank - back);

    private static IEnumerable<MoveStep[]> Shorter(IReadOnlyList<MoveStep> steps)
    {
        yield return [];
        foreach (var move in steps.Select(step => step.Move).Distinct())
        {
            yield return Keep(steps, (step, _) => step.Move != move);
        }

        foreach (var bot in steps.SelectMany(step => step.Arguments).Where(argument => argument.IsBot).Select(bot => bot.Key).Distinct())
        {
            yield return Keep(steps, (step, _) => step.Arguments.All(argument => argument.Key != bot));
        }

        for (var length = Math.Max(1, steps.Count / 2); length > 0; length = length == 1 ? 0 : Math.Max(1, length / 3))
        {
            for (var from = 0; from < steps.Count; from += length)
            {
                yield return Keep(steps, (_, index) => index < from || index >= from + length);
            }
        }

        // A move that did nothing but add to a list has pushed what a later move takes from that list one place back.
        for (var first = 0; first < steps.Count && steps.Count <= LongestForPairs; first++)
        {
            foreach (var later in steps.Index().Skip(first + 1))
            {
                foreach (var place in later.Item.Arguments.Index().Where(one => one.Item is { Key: ['#', ..], Rank: > 0 }))
                {
                    yield return Keep(With(steps, later.Index, place.Index, place.Item.Rank - 1), (_, index) => index != first);
                }
            }
        }

        // Two moves that undo each other, such as joining and leaving, can only go together.
        for (var first = 0; first < steps.Count && steps.Count <= LongestForPairs; first++)
        {
            for (var second = first + 1; second < steps.Count; second++)
            {
                yield return Keep(steps, (_, index) => index != first && index != second);
            }
        }
    }
}
