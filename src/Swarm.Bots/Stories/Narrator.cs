using System.Globalization;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Bots.Messages;

namespace Swarm.Bots.Stories;

/// <summary>Turns recorded steps, in order of time, into text, and points out what a wait that timed out made of each push.</summary>
internal sealed class Narrator(
    TimeProvider time, RecorderLimits limits, Func<string, string> redact, List<RecordedStep> steps, long? iterationBeganAt)
{
    private const int MaxTextLength = 1000;

    public IReadOnlyList<StoryStep> Narrate() => [.. steps.Select(Narrate)];

    private static string? Describe(object? error) => error switch
    {
        RpcException call => $"{call.StatusCode}: {call.Status.Detail}",
        WaitTimeoutException wait => $"Timed out. {wait.Detail}",
        Exception other => other.Message,
        _ => error as string,
    };

    private string? Cut(string? text, int maxLength) => text is null ? null : BoundedText.Cut(redact(text).Trim(), maxLength);

    private StoryStep Narrate(RecordedStep step)
    {
        var isTimed = step.Kind is StepKind.Connect or StepKind.Reply or StepKind.WaitEnded && step.Outcome != Outcome.Broke;
        var isError = step.Outcome is not (Outcome.Expected or Outcome.Cancelled or Outcome.CutOff);
        var name = step.Note switch { NoteKind.TicketPlaced => "placed ", NoteKind.TicketTaken => "took ", _ => "" } + step.Name;
        return new StoryStep(ToMs(step.At - (iterationBeganAt ?? steps[0].At)), step.Bot, step.Kind, Cut(name, MaxTextLength)!)
        {
            Message = Cut(Format(step), limits.MessageLength),
            Error = isError ? Cut(Describe(step.Error), MaxTextLength) : null,
            TookMs = isTimed ? ToMs(step.Took) : null,
            InjectedMs = ToMs(step.Injected) is >= 0.05 and var injected ? injected : null,
            Remark = Cut(Remark(step), MaxTextLength),
        };
    }

    private static string? Format(RecordedStep step) => step.Message is { } message ? MessageFormatter.Format(message)
        : step.MessageWasDropped ? string.Create(CultureInfo.InvariantCulture, $"({step.Bytes} bytes, not kept)")
        : null;

    private string? Remark(RecordedStep step) => step switch
    {
        { Outcome: Outcome.Expected } => $"expected {Describe(step.Error)}",
        { Outcome: Outcome.Cancelled or Outcome.CutOff } => "cancelled",
        { Repeats: > 1 } => string.Create(
            CultureInfo.InvariantCulture,
            $"the last of {step.Repeats:N0} in {ToMs(step.Took) / 1000:0.0##} s, {step.EarlierBytes + step.Bytes:N0} bytes in all"),
        { Partner: { } partner } => $"placed by {partner}",
        { Kind: StepKind.Push } => steps.Select(wait => Judge(step, wait)).LastOrDefault(static verdict => verdict is not null),
        _ => null,
    };

    private static string? Judge(RecordedStep push, RecordedStep wait)
    {
        if (wait is not { Kind: StepKind.WaitEnded, Error: WaitTimeoutException { Pushes: { } pushes } } || push.Message is null)
        {
            return null;
        }

        return ReferenceEquals(pushes.EarlierMatch, push.Message) ? "matches, but came before the wait"
            : pushes.Mismatches.Contains(push.Message, ReferenceEqualityComparer.Instance) ? "did not match"
            : null;
    }

    private double ToMs(double timestamps) => Math.Round(timestamps * 1000 / time.TimestampFrequency, 3);
}
