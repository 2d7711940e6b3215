using static System.FormattableString;

namespace Swarm.Results;

/// <summary>Replays the journals of a run's shards through one aggregator, as if their agents had been one cluster.</summary>
internal sealed class ShardMerge
{
    private const int MaxNamed = 100;
    private const double SkewWorthTellingSeconds = 2;

    private readonly IReadOnlyList<Journal> _shards;
    private readonly Func<string, FailureGroup, FailureGroup> _locate;
    private readonly RunAggregator _aggregator;
    private readonly Dictionary<Journal, DateTimeOffset> _starts = [];
    private double _loadSeconds;

    private ShardMerge(IReadOnlyList<Journal> shards, Func<string, FailureGroup, FailureGroup> locate)
    {
        (_shards, _locate) = (shards, locate);
        _aggregator =
            new RunAggregator(shards[0].Header.Plan, shards.SelectMany(shard => shard.Header.Agents.Select(agent => NameOf(shard, agent))));
    }

    /// <param name="journals">In any order.</param>
    /// <param name="locate">Amends a failure, given the folder of the shard in which it happened.</param>
    /// <exception cref="StoredResultException">The journals are not of one run.</exception>
    public static RunResult Of(IEnumerable<Journal> journals, Func<string, FailureGroup, FailureGroup>? locate = null)
    {
        Journal[] shards = [.. journals.OrderBy(journal => journal.Header.Shard.Index)];
        if (Mismatches(shards).ToList() is [_, ..] problems)
        {
            throw new StoredResultException(problems);
        }

        var merge = new ShardMerge(shards, locate ?? ((_, failure) => failure));
        merge.Replay();
        merge.ReportMissingShards();
        merge.ReportSkew();
        List<string> labels = [.. shards.Select(shard => shard.Header.Label).OfType<string>().Distinct()];
        return merge._aggregator.Result() with { Label = labels.Count == 0 ? null : string.Join(", ", labels) };
    }

    private static string Label(Journal shard) => Invariant($"{shard.Header.Shard.Index + 1}/{shard.Header.Shard.Count}");

    // Shards that were clusters themselves may have given their agents the same names.
    private static string NameOf(Journal shard, string agent) =>
        Invariant($"shard-{shard.Header.Shard.Index + 1}{(shard.Header.Agents.Count > 1 ? $"/{agent}" : "")}");

    private static IEnumerable<string> Mismatches(Journal[] shards)
    {
        var first = shards[0];
        foreach (var (previous, other) in shards.Zip(shards.Skip(1)))
        {
            var pair = $"\"{first.Folder}\" and \"{other.Folder}\"";
            if (other.Header.Shard == previous.Header.Shard)
            {
                yield return $"\"{previous.Folder}\" and \"{other.Folder}\" are both shard {Label(other)}. Name each shard once.";
            }

            if (other.Header.Shard.Count != first.Header.Shard.Count)
            {
                yield return $"{pair} are shards {Label(first)} and {Label(other)}, so they are not of one run.";
            }

            if (!other.Header.Plan.Thresholds.Order().SequenceEqual(first.Header.Plan.Thresholds.Order()))
            {
                yield return $"{pair} have different thresholds, so they are not of one run.";
            }

            foreach (var difference in PlanFacts.Differences(first.Header.Plan, other.Header.Plan))
            {
                yield return $"{pair} have different plans. {difference}.";
            }
        }
    }

    /// <summary>
    /// Always reads on in the journal that is furthest behind, since the aggregator holds a second until all have reported it.
    /// </summary>
    private void Replay()
    {
        var readers = new PriorityQueue<(Journal Shard, IEnumerator<JournalEntry> Entries), double>(
            _shards.Select(shard => ((shard, shard.Entries().GetEnumerator()), 0.0)));
        while (readers.TryDequeue(out var reader, out var reached))
        {
            if (reader.Entries.MoveNext())
            {
                Add(reader.Shard, reader.Entries.Current);
                readers.Enqueue(reader, reader.Entries.Current.Snapshot?.ElapsedSeconds ?? reached);
                continue;
            }

            // This passes over an agent whose last snapshot has come.
            reader.Entries.Dispose();
            foreach (var agent in reader.Shard.Header.Agents)
            {
                _aggregator.Lose(NameOf(reader.Shard, agent), Invariant($"its figures are cut short at {reached:#,0} s."));
            }
        }
    }

    private void Add(Journal shard, JournalEntry entry)
    {
        if (entry.Notice is { } notice)
        {
            _aggregator.Report(notice with { Text = $"Shard {Label(shard)}: {notice.Text}" });
        }

        if (entry.Change is { } change)
        {
            _aggregator.Record(change with { Text = $"Shard {Label(shard)}: {change.Text}" });
        }

        if (entry.Snapshot is { } snapshot)
        {
            _aggregator.Add(snapshot with
            {
                Agent = NameOf(shard, snapshot.Agent),
                Failures = [.. snapshot.Failures.Select(failure => _locate(shard.Folder, failure))],
            });
            if (snapshot.Second >= 0)
            {
                _starts.TryAdd(shard, snapshot.ClockStartedAt());
                _loadSeconds = Math.Max(_loadSeconds, snapshot.DrainedAt ?? snapshot.ElapsedSeconds);
            }
        }
    }

    private void ReportMissingShards()
    {
        var count = _shards[0].Header.Shard.Count;
        foreach (var missing in Enumerable.Range(0, count).Except(_shards.Select(shard => shard.Header.Shard.Index)).Take(MaxNamed))
        {
            _aggregator.Report(new Notice(
                NoticeKind.Invalid, Invariant($"Shard {missing + 1}/{count} is missing, so part of the load is not in these figures.")));
        }
    }

    /// <summary>The merge adds up second 0 of every shard, then second 1, which is true only of shards that ran together.</summary>
    private void ReportSkew()
    {
        var skew = _starts.Count == 0 ? 0 : (_starts.Values.Max() - _starts.Values.Min()).TotalSeconds;

        // A tenth of the run. Processes that are launched together still start a second or two apart, so a short run gets that much.
        var allowed = Math.Max(_loadSeconds / 10, Math.Clamp(_loadSeconds / 2, 1, SkewWorthTellingSeconds));
        var apart = $"The shards started {Figures.Seconds(skew)} apart by their own clocks";
        if (skew > allowed)
        {
            _aggregator.Report(new Notice(
                NoticeKind.Invalid,
                $"{apart}, in a run of {Figures.Seconds(_loadSeconds)}, so the backend did not have the load that their sum shows. "
                + $"Start them within {Figures.Seconds(allowed)} of each other, on machines whose clocks agree."));
        }
        else if (skew > SkewWorthTellingSeconds)
        {
            _aggregator.Report(new Notice(
                NoticeKind.Warning, $"{apart}, so for that long at each end the backend had only part of the load that the merge shows."));
        }
    }
}
