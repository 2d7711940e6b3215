namespace Swarm.Abstractions;

/// <summary>
/// Hears all that an instance's bots do; statistics, traces and the flight recorder listen here. Methods are called from any
/// thread, and must be quick and never throw. A null bot is the scenario itself.
/// </summary>
internal abstract class BotObserver
{
    /// <summary>Whether the bots belong to a run whose clock has started.</summary>
    public bool HasRunStarted => RunStartedAt != long.MinValue;

    /// <summary>The timestamp at which that clock started, or the first there is.</summary>
    public virtual long RunStartedAt => long.MinValue;

    /// <summary>Whether one of Swarm's own tokens, <c>Stopping</c> or <c>Cancellation</c>, has fired for these bots.</summary>
    public virtual bool IsStopping => false;

    /// <summary>Whether the bots' operations get spans when somebody listens.</summary>
    public virtual bool IsTraced => true;

    /// <summary>The secrets that the instance's bots share, or null if each keeps its own.</summary>
    public virtual InstanceSecrets? Secrets => null;

    /// <summary>A tick is about to run, so what it will record to is worth fetching into the core's cache.</summary>
    public virtual void Prefetch()
    {
    }

    /// <summary>A bot is about to be built. Exactly one <see cref="OnEnded"/> follows.</summary>
    public virtual void OnSpawned(BotContext bot)
    {
    }

    /// <summary>A bot has been disposed.</summary>
    public virtual void OnEnded(BotContext bot)
    {
    }

    /// <summary>A call was sent, with its request, or a wait was armed, with what it awaits.</summary>
    public virtual void OnStarted(BotContext? bot, Operation operation, long timestamp, object? message, long bytes)
    {
    }

    /// <summary>An operation ended. Heard before its caller resumes.</summary>
    public virtual void OnFinished(BotContext? bot, in Sample sample)
    {
    }

    /// <summary><see cref="OnFinished"/> for a scope that succeeded, which every module call is. It spares making a sample.</summary>
    public virtual void OnScopePassed(BotContext? bot, Operation operation, long start, long end) =>
        OnFinished(bot, new Sample(operation, start, end));

    /// <summary>Bytes that belong to an operation but to none of its samples, such as what is written to an open stream.</summary>
    public virtual void OnBytes(BotContext bot, Operation operation, long sent, long received)
    {
    }

    /// <summary>A time that is a figure and no step of a story: a tick's lateness, a gap between updates, an input's delay.</summary>
    public virtual void OnTimed(Operation operation, long start, long end)
    {
    }

    /// <summary>Ticks ran late, or not at all.</summary>
    public virtual void OnTicksMissed(Operation ticks, TickCounts counts)
    {
    }

    /// <summary>The numbers of a tracked stream have shown something, up to <paramref name="timestamp"/>.</summary>
    public virtual void OnSequence(Operation push, long timestamp, in SequenceCounts counts)
    {
    }

    /// <summary>Something happened that is counted and has no time, such as a retry.</summary>
    public virtual void OnCounted(BotContext bot, Operation counter)
    {
    }

    /// <summary>Something travelled that no sample carries, and in which there may be secrets.</summary>
    public virtual void OnContent(object? content)
    {
    }

    /// <summary>A bot's own socket was full, and dropped datagrams that had reached it.</summary>
    public virtual void OnDatagramsDropped(long count)
    {
    }

    /// <summary>A connection opened. Exactly one <see cref="OnDisconnected"/> follows.</summary>
    public virtual void OnConnected(BotContext bot, string connectionId)
    {
    }

    /// <summary>A connection closed. <paramref name="unexpected"/> is null if the bot closed it or expected the drop.</summary>
    public virtual void OnDisconnected(BotContext bot, string connectionId, Exception? unexpected)
    {
    }

    /// <summary>A step that is no operation, but belongs in a story or a timeline.</summary>
    public virtual void OnNote(BotContext? bot, NoteKind kind, string text, object? data = null)
    {
    }

    /// <summary>Something failed that nobody awaits: a stream broke, or a handler or a periodic job threw.</summary>
    public virtual void OnFailed(BotContext? bot, Exception cause)
    {
    }

    /// <summary>One of Swarm's own limits has changed the figures. The reason names the cure.</summary>
    public virtual void OnOwnLimit(string reason)
    {
    }

    /// <summary>Work waited this long for the instance's scheduler, in timestamp units.</summary>
    public virtual void OnSchedulerDelay(long delay)
    {
    }

    /// <summary>Follows the sample of an operation that had to be answered, and that its own bot has cut off.</summary>
    public virtual void OnAbandoned(BotContext bot, in Sample sample)
    {
    }
}
