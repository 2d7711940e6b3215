using Swarm.Abstractions;

namespace Swarm.Bots.Stories;

/// <summary>A step as the recorder holds it: references and timestamps, with nothing formatted yet.</summary>
internal struct RecordedStep
{
    public long At;

    // Timestamp units. A float is exact enough for a duration, and keeps the step at 64 bytes.
    public float Took;
    public float Injected;

    // The name rather than the context, which would keep an ended bot's connection alive.
    public string? Bot;
    public string Name;

    /// <summary>Null if there was none, or if it has been let go.</summary>
    public object? Message;

    /// <summary>An exception, or an error code.</summary>
    public object? Error;

    /// <summary>The instance that placed a ticket which this one took.</summary>
    public string? Partner;
    public int Bytes;
    public StepKind Kind;
    public Outcome Outcome;
    public NoteKind Note;
    public bool MessageWasDropped;
}
