using System.Runtime.CompilerServices;
using Swarm.Abstractions;
using Swarm.Bots.Messages;

namespace Swarm.Bots.Stories;

/// <summary>
/// Keeps one instance's last steps in a ring. It is always on, so recording only stores references: the ring grows on demand, and
/// nothing is formatted until a story is asked for.
/// </summary>
internal sealed class FlightRecorder(TimeProvider time, RecorderLimits limits, LearnedSecrets learned) : BotObserver, IWorkingSet
{
    private readonly StepRing _steps = new(limits, time);

    // Held for a few stores, by the scheduler or by a transport thread. Spinning suits so short a hold.
    private int _gate;
    private long? _iterationBeganAt;

    public override InstanceSecrets Secrets { get; } = new(learned);

    public IEnumerable<object?> Parts => [this, .. _steps.Parts];

    /// <summary>
    /// Forgets the previous iteration, and keeps <c>SetUp</c> while the ring holds it. Messages then die young; a ring that stayed
    /// full would have the garbage collector promote every one of them.
    /// </summary>
    public void BeginIteration(long timestamp)
    {
        Enter();
        _steps.BeginIteration();
        _iterationBeganAt = timestamp;
        Exit();
    }

    /// <summary>The story so far.</summary>
    /// <param name="instance">Whose it is.</param>
    /// <param name="failure">Its last step, if there is one.</param>
    /// <param name="redact">Takes out the secrets of the run's settings.</param>
    public Story Tell(string instance, StoryFailure? failure, Func<string, string> redact)
    {
        LearnSecrets();
        Secrets.AddFrom(failure?.Message);
        var (steps, omitted) = CopySteps();

        // A reply is recorded when the scheduler gets to it, but belongs where it arrived.
        List<RecordedStep> ordered = [.. steps.OrderBy(static step => step.At)];
        if (failure is not null)
        {
            // Bots are disposed before a failure is told, and that is no part of the story unless it went wrong.
            ordered.RemoveAll(step => step.At > failure.At && IsCleanUp(step));
            var at = Math.Max(failure.At, ordered.LastOrDefault().At);
            ordered.Add(new() { At = at, Bot = failure.Bot?.Name, Kind = StepKind.Failure, Name = failure.Message });
        }

        return new Story
        {
            Instance = instance,
            Bots = [.. ordered.Select(static step => step.Bot).OfType<string>().Distinct()],
            Omitted = omitted,
            Steps = new Narrator(time, limits, text => redact(Secrets.Hide(text)), ordered, _iterationBeganAt).Narrate(),
        };
    }

    /// <summary>Before a failure is put into words: learns the secrets of the pushes, tickets and errors that led to it.</summary>
    public void LearnSecrets()
    {
        foreach (var step in CopySteps().Steps)
        {
            SecretSearch.Run(step.Kind is StepKind.Request or StepKind.Reply ? null : step.Message, Secrets);
            Secrets.AddFrom((step.Error as Exception)?.Message);
        }
    }

    public override void Prefetch() => _steps.PrefetchNext();

    public override void OnContent(object? content) => SecretSearch.Run(content, Secrets);

    public override void OnStarted(BotContext? bot, Operation operation, long timestamp, object? message, long bytes)
    {
        SecretSearch.Run(message, Secrets);
        if (operation.Kind is OperationKind.Call or OperationKind.Send or OperationKind.Wait)
        {
            var kind = operation.Kind == OperationKind.Wait ? StepKind.WaitBegan : StepKind.Request;
            Add(bot, kind, operation.Name, timestamp, message, bytes, isSend: operation.Kind == OperationKind.Send);
            Exit();
        }
    }

    public override void OnFinished(BotContext? bot, in Sample sample)
    {
        StepKind? kind = sample.Operation.Kind switch
        {
            OperationKind.Connect => StepKind.Connect,
            OperationKind.Call => StepKind.Reply,
            OperationKind.Send when sample.Outcome != Outcome.Ok => StepKind.Reply,
            OperationKind.Push => StepKind.Push,
            OperationKind.Wait => StepKind.WaitEnded,
            _ => null,
        };
        if (kind is null)
        {
            return;
        }

        // The push that ended a wait has a step of its own, which knows its size.
        var message = kind == StepKind.WaitEnded ? null : sample.Message;
        if (kind == StepKind.Push)
        {
            SecretSearch.RunOnPush(message, Secrets);
        }
        else
        {
            SecretSearch.Run(message, Secrets);
        }

        ref var step = ref Add(bot, kind.Value, sample.Operation.Name, sample.End, message, sample.BytesReceived);
        step.Took = sample.End - sample.Start;
        step.Injected = sample.InjectedDelay;
        step.Outcome = sample.Outcome;
        step.Error = sample.Error ?? (object?)sample.ErrorCode;
        Exit();
    }

    public override void OnDisconnected(BotContext bot, string connectionId, Exception? unexpected)
    {
        Add(bot, StepKind.Disconnect, connectionId, time.GetTimestamp(), message: null, bytes: 0).Error = unexpected;
        Exit();
    }

    public override void OnNote(BotContext? bot, NoteKind kind, string text, object? data = null)
    {
        var ticket = data as TicketNote;
        var stepKind = kind switch { NoteKind.Fault => StepKind.Fault, NoteKind.Move => StepKind.Move, _ => StepKind.Blackboard };
        ref var step = ref Add(bot, stepKind, text, time.GetTimestamp(), ticket?.Json, ticket?.Json.Length ?? 0);
        (step.Note, step.Partner) = (kind, kind == NoteKind.TicketTaken ? ticket?.Owner : null);
        Exit();
    }

    private static bool IsCleanUp(RecordedStep step) =>
        step is { Outcome: Outcome.Cancelled } or { Kind: StepKind.Disconnect, Error: null };

    private (RecordedStep[] Steps, long Omitted) CopySteps()
    {
        Enter();
        var copy = _steps.Copy();
        Exit();
        return copy;
    }

    // Returns with the gate held, so that the caller can fill in the rest of the step in place.
    private ref RecordedStep Add(BotContext? bot, StepKind kind, string name, long at, object? message, long bytes, bool isSend = false)
    {
        if (message is HttpContent body)
        {
            bytes = body.Headers.ContentLength ?? 0;
            message = bytes == 0 ? null : bytes > limits.MessageBytes ? body : new HttpBody(HttpBody.Peek(body).ToArray());
        }

        Enter();
        ref var step = ref _steps.Add(message, bytes, isOneWay: isSend || kind == StepKind.Push);
        (step.At, step.Bot, step.Kind, step.Name) = (at, bot?.Name, kind, name);
        return ref step;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Enter()
    {
        for (var wait = default(SpinWait); Interlocked.Exchange(ref _gate, 1) != 0;)
        {
            wait.SpinOnce();
        }
    }

    private void Exit() => Volatile.Write(ref _gate, 0);
}
