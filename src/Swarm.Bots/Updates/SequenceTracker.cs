using Swarm.Abstractions;
using Swarm.Bots.Updates;
using Swarm.Threading;

namespace Swarm;

/// <summary>Follows the numbers of a stream of updates, until the bot ends or this is disposed. <c>TrackSequence</c> makes it.</summary>
public sealed class SequenceTracker : IUpdateTracker, IDisposable
{
    // Old numbers that rise this often, over this long, with no new one between are a sequence that has begun again. A replay is quicker.
    private const int RisesOfRestart = 8;
    private const double SecondsOfRestart = 0.25;

    // Only a stream that had a steady pace for this long, and then broke it by this much, has fallen silent. A chat may simply pause.
    private const double SteadySeconds = 1;
    private const int SteadyUpdates = 10;
    private const int GapsOfSilence = 3;

    private readonly UpdateFeed _feed;
    private readonly int _step;
    private SequenceWindow _window;
    private SpinLock _gate = new(enableThreadOwnerTracking: false);
    private Progress? _stream;
    private Stragglers _stragglers;

    internal SequenceTracker(UpdateFeed feed, int step) => (_feed, _step, _window) = (feed, step, new(feed.Range, step));

    /// <summary>
    /// Ends the sequence, so that the next update begins a new one. Call it when a match ends and its stream stays open. Otherwise the
    /// silence that follows is a gap.
    /// </summary>
    public void EndSequence()
    {
        var now = _feed.Bot.Time.GetTimestamp();
        using (new SpinHold(ref _gate))
        {
            if (_stream is { } stream && _feed.Rows is { } rows)
            {
                _feed.Bot.Observer.OnSequence(rows.Push, now, _stragglers.Counts + JudgeTail(stream, rows, now));
            }

            (_stream, _stragglers) = (null, default);
        }
    }

    /// <summary>Ends the sequence, and tracks no more.</summary>
    public void Dispose() => _feed.Dispose();

    void IUpdateTracker.OnStreamEnded() => EndSequence();

    void IUpdateTracker.OnUpdate(long number, long arrivedAt, int bytes)
    {
        using (new SpinHold(ref _gate))
        {
            if (_stream is not { } stream)
            {
                Begin(number, arrivedAt);
                return;
            }

            var gap = Math.Max(0, arrivedAt - stream.NewestAt);
            var shown = _window.Add(number, stream.Pace * gap) with { Bytes = bytes };
            if (shown.Advanced > 0)
            {
                // What came out of turn is judged only now, since it might have been the start of a new sequence.
                Report(arrivedAt, (shown + _stragglers.Counts) with { Seconds = ToSeconds(gap) }, stream.NewestAt);
                (_stream, _stragglers) = (stream.With(arrivedAt, shown.Advanced, gap), default);
            }
            else if (AddStraggler(number, arrivedAt, shown))
            {
                Report(_stragglers.FirstAt, default, stream.NewestAt);
                Begin(number, arrivedAt);
            }
        }
    }

    private void Begin(long number, long arrivedAt)
    {
        _window.Begin(number);
        (_stream, _stragglers) = (new Progress(arrivedAt, arrivedAt, 0, 0, 0), default);
        Report(arrivedAt, default, gapFrom: null);
    }

    /// <returns>Whether the sequence has begun again.</returns>
    private bool AddStraggler(long number, long arrivedAt, in SequenceCounts shown)
    {
        var continues = _stragglers.Run > 0 && _feed.Range.Distance(number, _stragglers.Latest) >= 0;
        var run = !continues ? 1 : _stragglers.Run + (number == _stragglers.Latest ? 0 : 1);
        _stragglers = new Stragglers(_stragglers.Counts + shown, number, run, continues ? _stragglers.FirstAt : arrivedAt);
        return run > RisesOfRestart && ToSeconds(arrivedAt - _stragglers.FirstAt) >= SecondsOfRestart;
    }

    // The wait for an update that never came is a gap too. One that is no longer than the others is only the bot leaving between two.
    private SequenceCounts JudgeTail(in Progress stream, UpdateRows rows, long now)
    {
        var silence = now - stream.NewestAt;
        if (stream.Gaps == 0 || silence <= stream.LongestGap)
        {
            return default;
        }

        _feed.Bot.Observer.OnTimed(rows.Gap, stream.NewestAt, now);
        var hasFallenSilent = stream.Gaps >= SteadyUpdates && silence > GapsOfSilence * stream.LongestGap
            && ToSeconds(Math.Min(silence, stream.NewestAt - stream.FirstAt)) >= SteadySeconds;
        var overdue = hasFallenSilent ? (long)Math.Min(stream.Pace * silence / _step, int.MaxValue) : 0;
        return new SequenceCounts { Seconds = ToSeconds(silence), Overdue = overdue };
    }

    private void Report(long at, in SequenceCounts counts, long? gapFrom)
    {
        if (_feed.Rows is not { } rows)
        {
            return;
        }

        _feed.Bot.Observer.OnSequence(rows.Push, at, counts);
        if (gapFrom is { } from)
        {
            _feed.Bot.Observer.OnTimed(rows.Gap, Math.Min(from, at), at);
        }
    }

    private double ToSeconds(long timestamps) => (double)timestamps / _feed.Bot.Time.TimestampFrequency;

    /// <summary>The sequence so far. Times are timestamps.</summary>
    private readonly record struct Progress(long FirstAt, long NewestAt, long Gaps, double Risen, long LongestGap)
    {
        /// <summary>How far the numbers rise in one timestamp unit; 0 while there are too few to tell.</summary>
        public double Pace => Gaps >= SteadyUpdates && NewestAt > FirstAt ? Risen / (NewestAt - FirstAt) : 0;

        public Progress With(long arrivedAt, long rise, long gap) =>
            new(FirstAt, arrivedAt, Gaps + 1, Risen + rise, Math.Max(LongestGap, gap));
    }

    /// <summary>The updates since the newest one, and the latest run of rising numbers among them.</summary>
    private readonly record struct Stragglers(SequenceCounts Counts, long Latest, int Run, long FirstAt);
}
