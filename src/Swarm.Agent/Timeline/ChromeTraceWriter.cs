using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using Swarm.Agent.Redaction;
using static System.FormattableString;

namespace Swarm.Agent.Timeline;

/// <summary>
/// Writes a timeline in Chrome's JSON trace format, which Perfetto opens: an instance is a process, and a bot's lane a thread.
/// </summary>
/// <remarks>Times are the wall clock's and ids are unique over a run's agents, so that their files can be joined into one.</remarks>
internal sealed class ChromeTraceWriter(Utf8JsonWriter json, TimelineRecorder timeline, Secrets secrets, int agent)
{
    private const int FlushBytes = 64 * 1024;
    private const int MaxAgents = 1000;

    // Processes and threads share one range of ids, as they do in Linux, from which Perfetto takes its model.
    private int _lastId = agent % MaxAgents * 2 * TimelineRecorder.MaxEvents;

    public static void Write(Stream output, TimelineRecorder timeline, Secrets secrets, int agent)
    {
        using var json = new Utf8JsonWriter(output);
        new ChromeTraceWriter(json, timeline, secrets, agent).WriteAll();
    }

    private void WriteAll()
    {
        json.WriteStartObject();
        json.WriteStartArray("traceEvents");
        foreach (var instance in timeline.Events.GroupBy(each => each.Instance))
        {
            var process = ++_lastId;
            WriteName("process_name", process, process, instance.Key);
            foreach (var track in instance.GroupBy(each => each.Track).OrderBy(track => track.Key is not null))
            {
                WriteTrack(process, track.Key ?? "scenario", track);
            }
        }

        json.WriteEndArray();
        json.WriteStartObject("metadata");
        json.WriteNumber("omittedEvents", timeline.Omitted);
        json.WriteEndObject();
        json.WriteEndObject();
    }

    private void WriteTrack(int process, string name, IEnumerable<TimelineEvent> events)
    {
        var (firstThread, lanes) = (_lastId + 1, 0);
        foreach (var (next, lane) in LaneLayout.Of(events))
        {
            if (lane == lanes)
            {
                WriteName("thread_name", process, ++_lastId, ++lanes == 1 ? name : Invariant($"{name} ({lanes})"));
            }

            WriteEvent(next, process, firstThread + lane);
            if (next.Arrow is { } arrow)
            {
                WriteArrowEnd(arrow, next.Start, process, firstThread + lane);
            }

            if (json.BytesPending > FlushBytes)
            {
                json.Flush();
            }
        }
    }

    private void WriteName(string kind, int process, int thread, string name)
    {
        Begin("M", kind, process, thread);
        json.WriteStartObject("args");
        json.WriteString("name", secrets.Redact(name));
        json.WriteEndObject();
        json.WriteEndObject();
    }

    private void WriteEvent(TimelineEvent next, int process, int thread)
    {
        Begin(next.End is null ? "i" : "X", secrets.Redact(next.Name), process, thread);
        json.WriteString("cat", next.Category);
        json.WriteNumber("ts", Microseconds(next.Start));
        if (next.End is { } end)
        {
            json.WriteNumber("dur", Microseconds(end) - Microseconds(next.Start));
        }
        else
        {
            json.WriteString("s", "t");
        }

        json.WriteStartObject("args");
        WriteText("bot", next.BotId);
        WriteText("outcome", next.Outcome);
        WriteText("error", next.Error);
        WriteNumber("iteration", next.Iteration, unless: -1);
        WriteNumber("bytesSent", next.BytesSent, unless: 0);
        WriteNumber("bytesReceived", next.BytesReceived, unless: 0);
        json.WriteEndObject();
        json.WriteEndObject();
    }

    private void WriteArrowEnd(TicketArrow arrow, long at, int process, int thread)
    {
        Begin(arrow.IsStart ? "s" : "f", "ticket", process, thread);
        json.WriteString("cat", "ticket");
        json.WriteNumber("ts", Microseconds(at));
        json.WriteString("id", "0x" + Convert.ToHexStringLower(SHA256.HashData(Encoding.UTF8.GetBytes(arrow.TicketId)), 0, sizeof(long)));

        // Ties the arrow to the slice around this moment, rather than to the next one.
        json.WriteString("bp", "e");
        json.WriteEndObject();
    }

    private void Begin(string phase, string name, int process, int thread)
    {
        json.WriteStartObject();
        json.WriteString("ph", phase);
        json.WriteString("name", name);
        json.WriteNumber("pid", process);
        json.WriteNumber("tid", thread);
    }

    private void WriteText(string name, string? text)
    {
        if (text is not null)
        {
            json.WriteString(name, secrets.Redact(text));
        }
    }

    private void WriteNumber(string name, long value, long unless)
    {
        if (value != unless)
        {
            json.WriteNumber(name, value);
        }
    }

    /// <summary>Whole numbers, so that no rounding in a reader can push a slice past the end of the one around it.</summary>
    private long Microseconds(long timestamp) =>
        (timeline.WallClockAt(timestamp) - DateTimeOffset.UnixEpoch).Ticks / TimeSpan.TicksPerMicrosecond;
}
