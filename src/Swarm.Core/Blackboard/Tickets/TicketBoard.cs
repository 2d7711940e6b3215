using System.Text.Json;
using Swarm.Abstractions;
using Swarm.Bots.Waits;

namespace Swarm.Core.Blackboard;

/// <summary>One instance's way to the ticket queues.</summary>
internal sealed class TicketBoard(RunBlackboard run, IInstanceContext instance, InstanceWaits waits, DrawLog draws) : ITicketBoard
{
    public const int MaxJsonLength = 64 * 1024;
    public const int MaxTakenAtOnce = 100_000;

    private static readonly JsonSerializerOptions Json = new() { IncludeFields = true };

    public async Task<PlacedTicket> PlaceTicket(SwarmTicketBase ticket, string? key = null, TimeSpan? expiry = null, int capacity = 100_000)
    {
        ArgumentNullException.ThrowIfNull(ticket);
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(capacity);
        if (expiry is { } limit)
        {
            ArgumentOutOfRangeException.ThrowIfLessThanOrEqual(limit, TimeSpan.Zero, nameof(expiry));
            ArgumentOutOfRangeException.ThrowIfGreaterThan(limit, InstanceWaits.LongestTimeout, nameof(expiry));
        }

        var type = ticket.GetType();
        var json = JsonSerializer.Serialize(ticket, type, Json);
        if (json.Length > MaxJsonLength)
        {
            throw new ArgumentException(
                $"This {type.Name} is {json.Length} characters of JSON, and the limit is {MaxJsonLength}. Send an id in place of the data.",
                nameof(ticket));
        }

        draws.Meet(tickets: 1);
        var note = new TicketNote(run.NextId(), instance.Name, json);
        var offer = waits.Open(new OfferTicket(note.Id, QueueOf(type, key), note.Owner, json, expiry, capacity));
        instance.Observer.OnNote(null, NoteKind.TicketPlaced, type.Name, note);

        // An offer is answered only when the ticket leaves the queue, or at once if it is refused.
        await run.Ask(new Flush());
        if (offer.Reply.IsCompleted)
        {
            (await offer.Reply).ThrowIfRefused();
        }

        return new PlacedTicket(waits, offer, run.WaitNamed($"Taken({type.Name})"));
    }

    public Task<T?> TryGetTicket<T>(TimeSpan? timeout = null, string? key = null, bool includeOwn = false)
        where T : SwarmTicketBase =>
        Take<T, T>(1, timeout, key, includeOwn, static tickets => tickets[0]);

    public Task<IReadOnlyList<T>?> TryGetTickets<T>(int count, TimeSpan? timeout = null, string? key = null, bool includeOwn = false)
        where T : SwarmTicketBase
    {
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(count, MaxTakenAtOnce);
        return Take<T, IReadOnlyList<T>>(count, timeout, key, includeOwn, static tickets => tickets);
    }

    private static string QueueOf(Type type, string? key) => key is null ? $"{type}" : $"{type} \"{RunBlackboard.CheckName(key)}\"";

    private Task<TResult?> Take<T, TResult>(int count, TimeSpan? timeout, string? key, bool includeOwn, Func<T[], TResult> select)
        where T : SwarmTicketBase
        where TResult : class
    {
        draws.Meet(tickets: count);
        var request = new TakeTickets(run.NextId(), QueueOf(typeof(T), key), count, includeOwn ? null : instance.Name);
        var question = new WaitStakes(waits.Silence, mustSucceed: false);
        var wait = waits.Wait(
            run.WaitNamed($"Ticket({typeof(T).Name})"),
            timeout,
            () => waits.Open(request),
            reply => $"It needed {count}, and the queue {request.Queue} held {reply.Number} that it could take.",
            question);

        // The wait rides along as the task's state, where ThrowIfTicketIsNull raises its stakes and finds why there was no ticket.
        return wait.ContinueWith(
            (ended, _) => ended.GetAwaiter().GetResult() is { Miss: null, Reply.Tickets: { } taken }
                ? select([.. taken.Select(Read<T>)])
                : null,
            (wait, question),
            CancellationToken.None,
            TaskContinuationOptions.ExecuteSynchronously,
            TaskScheduler.Current);
    }

    // The taker names the type. No type is ever chosen by what is in the store.
    private T Read<T>(TicketNote stored)
        where T : SwarmTicketBase
    {
        instance.Observer.OnNote(null, NoteKind.TicketTaken, typeof(T).Name, stored);
        var ticket = JsonSerializer.Deserialize<T>(stored.Json, Json)!;
        ticket.Owner = stored.Owner;
        return ticket;
    }
}
