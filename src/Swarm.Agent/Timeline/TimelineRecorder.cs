using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Core.Blackboard;
using Swarm.Core.Instances;
using Swarm.Results;

namespace Swarm.Agent.Timeline;

/// <summary>Keeps the first events of all instances in this process, and counts the rest.</summary>
internal sealed class TimelineRecorder(TimeProvider time, int capacity) : IInstanceListener
{
    /// <summary>Events take about 200 bytes each, in memory and in the file.</summary>
    public const int MaxEvents = 1_000_000;

    private const int LongestText = 200;

    private static readonly string[] Categories = [.. Enum.GetValues<OperationKind>().Select(ResultWords.Of)];
    private static readonly string[] Outcomes = [.. Enum.GetValues<Outcome>().Select(ResultWords.Of)];

    private readonly ConcurrentQueue<TimelineEvent> _events = new();
    private readonly (long Timestamp, DateTimeOffset WallClock) _origin = (time.GetTimestamp(), time.GetUtcNow());
    private long _heard;

    public IReadOnlyCollection<TimelineEvent> Events => _events;

    public long Omitted => Math.Max(0, Interlocked.Read(ref _heard) - capacity);

    public BotObserver? Observe(IInstanceContext instance) => new InstanceObserver(this, instance);

    public DateTimeOffset WallClockAt(long timestamp) => _origin.WallClock + time.GetElapsedTime(_origin.Timestamp, timestamp);

    private bool HasRoom() => Interlocked.Increment(ref _heard) <= capacity;

    private sealed class InstanceObserver(TimelineRecorder recorder, IInstanceContext instance) : BotObserver
    {
        public override void OnFinished(BotContext? bot, in Sample sample)
        {
            if (!recorder.HasRoom())
            {
                return;
            }

            var kind = sample.Operation.Kind;
            var isInstant = kind == OperationKind.Push || sample.Outcome == Outcome.Broke;
            recorder._events.Enqueue(At(bot, Categories[(int)kind], sample.Operation.Name, isInstant ? sample.End : sample.Start) with
            {
                End = isInstant ? null : sample.End,
                IsContainer = kind is OperationKind.Iteration or OperationKind.Scope,
                Outcome = Outcomes[(int)sample.Outcome],
                Error = (sample.Error?.Message ?? sample.ErrorCode) is { } error ? Shown(error) : null,
                BytesSent = sample.BytesSent,
                BytesReceived = sample.BytesReceived,
            });
        }

        public override void OnConnected(BotContext bot, string connectionId) => Mark(bot, "connection", $"opened {connectionId}");

        public override void OnDisconnected(BotContext bot, string connectionId, Exception? unexpected) =>
            Mark(bot, "connection", unexpected is null ? $"closed {connectionId}" : $"dropped {connectionId}: {unexpected.Message}");

        public override void OnFailed(BotContext? bot, Exception cause) => Mark(bot, "failure", cause.Message);

        public override void OnNote(BotContext? bot, NoteKind kind, string text, object? data = null)
        {
            var arrow = data is TicketNote ticket ? new TicketArrow(ticket.Id, kind == NoteKind.TicketPlaced) : null;
            Mark(bot, arrow is null ? ResultWords.Of(kind) : "ticket", text, arrow);
        }

        private void Mark(BotContext? bot, string category, string text, TicketArrow? arrow = null)
        {
            if (recorder.HasRoom())
            {
                // An arrow can only be tied to a slice, so a ticket is one of no length.
                var now = instance.Time.GetTimestamp();
                var mark = At(bot, category, Shown(text), now);
                recorder._events.Enqueue(mark with { End = arrow is null ? null : now, Arrow = arrow });
            }
        }

        // Now, while the instance still knows its secrets, and before a cut leaves half of one.
        private string Shown(string text) => BoundedText.Cut(instance.Observer.Secrets?.Hide(text) ?? text, LongestText);

        private TimelineEvent At(BotContext? bot, string category, string name, long start) =>
            new(instance.Name, bot?.Name, category, name, start, null) { BotId = bot?.Id, Iteration = instance.Iteration };
    }
}
