using Swarm.Abstractions;

namespace Swarm.Bots.Stories;

/// <summary>A step as the recorder holds it: references and timestamps, with nothing formatted yet.</summary>
internal struct RecordedStep
{
    /// <summary>The <see cref="Repeats"/> of a step that has been added to a later one.</summary>
    public const int SummedUp = -1;

    public long At;

    // Timestamp units. A float is exact enough for a duration, and keeps the step small. A summary took from its first step to its last.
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

    /// <summary>Of a push or a one-way send: how many of its kind it stands for, itself included. 0 for any other step.</summary>
    public int Repeats;

    /// <summary>The size of the others that it stands for.</summary>
    public float EarlierBytes;
    public StepKind Kind;
    public Outcome Outcome;
    public NoteKind Note;
    public bool MessageWasDropped;

    /// <summary>Whether a later step stands for it, so that it can go.</summary>
    public readonly bool IsSummedUp => Repeats == SummedUp;
}
