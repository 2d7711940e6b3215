using Swarm.Abstractions;
using Swarm.Transport.Messages;

namespace Swarm;

/// <summary>
/// An open connection of a message protocol, from <c>BotConnection.Open</c>. Its <c>Messages</c> is a subscription to all that the server
/// sends. What arrives before the first use of <c>Messages</c> is kept for it, so a greeting is never lost.
/// </summary>
/// <typeparam name="TSend">What the bot sends.</typeparam>
/// <typeparam name="TReceive">What the server sends.</typeparam>
public sealed class MessageConnection<TSend, TReceive> : IPushSource<TReceive>
    where TSend : class
    where TReceive : class
{
    private readonly MessageSession<TSend, TReceive> _session;

    internal MessageConnection(MessageSession<TSend, TReceive> session)
    {
        _session = session;
        session.KeepAtHand(this);
    }

    /// <summary>False once it has been closed or lost. It never opens again: call <c>Open</c> with a new codec.</summary>
    public bool IsOpen => !_session.HasEnded;

    BotWire IPushSource<TReceive>.Bot => _session.Bot;

    IPushReceiver<TReceive>? IPushSource<TReceive>.Receiver
    {
        get => _session.Subscriber.Receiver;
        set => _session.Subscriber.Receiver = value;
    }

    /// <summary>Sends a one-way message, which is counted in a row of the kind <see cref="OperationKind.Send"/>.</summary>
    /// <returns>Complete at once, unless much is waiting to be sent. A send that fails is an error of the run, awaited or not.</returns>
    /// <exception cref="IOException">The connection has ended, or the codec could not write the message.</exception>
    public Task Send(TSend message) => _session.Send(message);

    /// <summary>Sends a message and waits for its answer, which is timed as a call. A datagram that is lost is not sent again.</summary>
    /// <param name="message">What to send.</param>
    /// <param name="isAnswer">
    /// Tests each message that arrives after the request has left, before the bot's scheduler sees it, so it must read no state that
    /// changes. A message answers only the oldest request that it fits, and reaches the handlers of <c>Messages</c> first.
    /// </param>
    /// <param name="timeout">How long to wait; <see cref="TransportOptions.CallTimeout"/> if null.</param>
    /// <param name="cancellation">Gives up the wait.</param>
    /// <exception cref="TimeoutException">No answer came in time.</exception>
    /// <exception cref="IOException">The connection has ended, or the codec could not write the message.</exception>
    public Task<TReceive> Request(
        TSend message, Func<TReceive, bool> isAnswer, TimeSpan? timeout = null, CancellationToken cancellation = default)
    {
        ArgumentNullException.ThrowIfNull(isAnswer);
        return _session.Request(message, isAnswer, timeout, cancellation);
    }

    /// <summary>Sends a message and waits for an answer of one type, which must also satisfy any <paramref name="isAnswer"/>.</summary>
    /// <typeparam name="TAnswer">The answer's type.</typeparam>
    /// <inheritdoc cref="Request(TSend, Func{TReceive, bool}, TimeSpan?, CancellationToken)"/>
    public async Task<TAnswer> Request<TAnswer>(
        TSend message, Func<TAnswer, bool>? isAnswer = null, TimeSpan? timeout = null, CancellationToken cancellation = default)
        where TAnswer : TReceive =>
        (TAnswer)await _session.Request(message, any => any is TAnswer answer && isAnswer?.Invoke(answer) != false, timeout, cancellation);

    /// <summary>Sends what is still waiting, and closes the connection. Pending requests are cut off.</summary>
    public Task Close() => _session.Close();
}
