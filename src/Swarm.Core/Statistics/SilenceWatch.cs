using Swarm.Abstractions;
using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm.Core.Statistics;

/// <summary>Finds the stretches in which one operation was under way on this agent and nobody had an answer. Thread-safe.</summary>
internal sealed class SilenceWatch(RunClock clock, long firstEnd)
{
    // All threads read the time of the last answer. Writing it this seldom keeps it in each core's cache.
    private readonly long _resolution = clock.ToTicks(TimeSpan.FromMilliseconds(5));
    private readonly long _shortestStall = clock.ToTicks(TimeSpan.FromMilliseconds(100));

    // A timeout among a few instances often follows a moment without answers. Only a longer silence is the backend's.
    private readonly long _shortestOutage = clock.ToTicks(TimeSpan.FromSeconds(1));
    private readonly Lock _gate = new();
    private long _answeredAt = long.MinValue / 2;
    private long _countedUntil = long.MinValue / 2;

    // The answers that end a stall come in any order, and the first may be to a call that came late and saw only its end.
    private Gap _lastStall;

    /// <summary>When the operation's first sample on the clock ended.</summary>
    public long FirstEnd => firstEnd;

    /// <summary>Notes a sample that is too quick to be a stall, and says whether it was one of those.</summary>
    public bool TryNoteQuick(long start, long end, Outcome outcome)
    {
        if (end - start >= _shortestStall || outcome is Outcome.Timeout)
        {
            return false;
        }

        if (end - Volatile.Read(ref _answeredAt) >= _resolution && outcome is not (Outcome.Cancelled or Outcome.CutOff))
        {
            lock (_gate)
            {
                NoteAnswer(end, countedFrom: end);
            }
        }

        return true;
    }

    /// <param name="stalls">Gets what the sample shows.</param>
    /// <param name="start">When it began, or when the warm-up ended if that was later.</param>
    /// <param name="end">When it ended.</param>
    /// <param name="loadEnd">When its instance was told that no more iterations would start, or a later time if it has not been.</param>
    /// <param name="outcome">How it ended.</param>
    public void NoteSlow(StallTotals stalls, long start, long end, long loadEnd, Outcome outcome)
    {
        var hasFailed = outcome is Outcome.Timeout or Outcome.Error;
        var endInLoad = Math.Min(end, loadEnd);
        long answeredAt, since;
        lock (_gate)
        {
            answeredAt = _answeredAt;
            since = Math.Max(start, Math.Max(answeredAt, _countedUntil));
            if (!hasFailed)
            {
                LengthenLastStall(stalls, start, end, loadEnd);
                NoteAnswer(end, countedFrom: endInLoad - since >= _shortestStall ? since : end);
            }

            _countedUntil = Math.Max(_countedUntil, endInLoad);
        }

        if (start >= endInLoad)
        {
            return;
        }

        (stalls.Holds ??= new()).Record(clock.ToNanoseconds(end - start));
        if (hasFailed)
        {
            stalls.FailedNs += clock.ToNanoseconds(end - start);
            stalls.UnansweredNs += endInLoad - answeredAt >= _shortestOutage ? clock.ToNanoseconds(Math.Max(0, endInLoad - since)) : 0;
        }
        else if (endInLoad - since >= _shortestStall)
        {
            RecordSilence(stalls, since, end, loadEnd);
        }
    }

    private void NoteAnswer(long end, long countedFrom)
    {
        // Before the first answer, nothing earlier than the clock's start can have been under way.
        var gap = new Gap(Math.Max(clock.WarmupEnd, Math.Max(_answeredAt, _countedUntil)), end, countedFrom);
        if (gap.Length >= _shortestStall && (gap.Length >= _lastStall.Length || !_lastStall.IsFreshAt(end) || _lastStall.IsCounted))
        {
            _lastStall = gap;
        }

        Volatile.Write(ref _answeredAt, Math.Max(_answeredAt, end));
    }

    private void LengthenLastStall(StallTotals stalls, long start, long end, long loadEnd)
    {
        var (stall, since) = (_lastStall, Math.Max(start, _lastStall.From));
        if (since >= stall.CountedFrom || !stall.IsFreshAt(end) || Math.Min(stall.To, loadEnd) - since < _shortestStall)
        {
            return;
        }

        _lastStall = stall with { CountedFrom = since };
        if (stall.CountedFrom == stall.To)
        {
            RecordSilence(stalls, since, stall.To, loadEnd);
            return;
        }

        (stalls.Silences ??= new()).Record(clock.ToNanoseconds(stall.To - since));
        (stalls.Superseded ??= new()).Record(clock.ToNanoseconds(stall.To - stall.CountedFrom));
    }

    private void RecordSilence(StallTotals stalls, long since, long end, long loadEnd)
    {
        (stalls.Silences ??= new()).Record(clock.ToNanoseconds(end - since));
        if (end > loadEnd)
        {
            (stalls.Overruns ??= new()).Record(clock.ToNanoseconds(end - loadEnd));
        }
    }

    /// <summary>The time between two answers. Only from <paramref name="CountedFrom"/> on is a call known to have been under way.</summary>
    private readonly record struct Gap(long From, long To, long CountedFrom)
    {
        public long Length => To - From;

        public bool IsCounted => CountedFrom <= From;

        /// <summary>Whether an answer is part of the recovery from it: it came sooner after it than it had lasted.</summary>
        public bool IsFreshAt(long answeredAt) => answeredAt - To <= Length;
    }
}
