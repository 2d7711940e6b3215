using System.Diagnostics;
using Swarm.Abstractions;
using Swarm.Core.Failures;

namespace Swarm.Core.Engine;

/// <summary>One call of <c>SetUp</c>, <c>Run</c>, <c>TearDown</c> or a run hook, while it is under way.</summary>
/// <param name="kind">Which of them.</param>
/// <param name="start">The timestamp that it is timed from: at a set rate, when it was due.</param>
internal sealed class Step(FailureStep kind, long start)
{
    public FailureStep Kind { get; } = kind;

    public long Start { get; } = start;

    /// <summary>When its code returned, or when it was interrupted if that came first.</summary>
    public long? End { get; set; }

    public Activity? Activity { get; set; }

    /// <summary>A failure that its code did not throw, such as a broken stream.</summary>
    public (Exception Cause, BotContext? Bot)? Fault { get; set; }

    /// <summary>Whether it ran out of time.</summary>
    public bool IsCancelled { get; set; }

    /// <summary>Runs from the interruption until the step is given up.</summary>
    public ITimer? Patience { get; set; }
}
