using Grpc.Core;

namespace Game.Scenarios.Exploring;

/// <summary>What the rules say of a call: the state after it, its status, and the value in its reply if only one is right.</summary>
internal sealed record Ruling<TState>(TState Next, StatusCode Status = StatusCode.OK, long? Value = null);

/// <summary>
/// Follows one feature of the game by its rules. The backend may take calls that overlap in any order, so the referee keeps every state
/// that explains the answers so far. If none does, the backend has broken the rules.
/// </summary>
/// <param name="start">The state of new players. Equal states must have equal text.</param>
internal sealed class Referee<TState>(TState start)
    where TState : notnull
{
    private const int FewStates = 8;

    private readonly List<Answer> _answers = [];
    private int _underWay;
    private int _clock;

    public IReadOnlyList<TState> Possible { get; private set; } = [start];

    /// <summary>Whether another call may start now. Calls that overlap can multiply the possible states.</summary>
    public bool HasRoom => _underWay == 0 || Possible.Count <= FewStates;

    /// <summary>Null while the rules explain every answer.</summary>
    public string? Objection { get; private set; }

    /// <summary>Makes a call, and notes its answer. A refusal is thrown on.</summary>
    /// <param name="what">The call in words.</param>
    /// <param name="call">Gives the value in the reply.</param>
    /// <param name="rule">Gets a state and that value.</param>
    public async Task<long> Judge(string what, Func<Task<long>> call, Func<TState, long, Ruling<TState>> rule)
    {
        var sent = _clock++;
        _underWay++;
        try
        {
            var value = await call();
            Note(new Answer(what, sent, _clock++, StatusCode.OK, value, rule));
            return value;
        }
        catch (RpcException refusal)
            when (refusal.StatusCode is not (StatusCode.Cancelled or StatusCode.DeadlineExceeded or StatusCode.Unavailable))
        {
            Note(new Answer(what, sent, _clock++, refusal.StatusCode, Value: 0, rule));
            throw;
        }
    }

    /// <summary>The same for a call whose reply is empty.</summary>
    public Task Judge(string what, Func<Task> call, Func<TState, Ruling<TState>> rule) => Judge(
        what,
        async () =>
        {
            await call();
            return 0;
        },
        (state, _) => rule(state));

    // Any call may have come first that was sent before another had been answered.
    private static IEnumerable<TState> Explain(TState state, List<Answer> answers) => answers.Count == 0 ? [state] :
        from answer in answers
        where answer.Sent < answers.Min(other => other.Answered)
        let ruling = answer.Rule(state, answer.Value)
        where ruling.Status == answer.Status && (ruling.Value ?? answer.Value) == answer.Value
        from next in Explain(ruling.Next, answers.FindAll(other => other != answer))
        select next;

    private static string Text(StatusCode status, long? value) => value is null or 0 ? $"{status}" : $"{status} with {value}";

    private void Note(Answer answer)
    {
        _answers.Add(answer);
        if (--_underWay > 0 || Objection is not null)
        {
            return;
        }

        List<TState> next = [.. Possible.SelectMany(state => Explain(state, _answers))];
        if (next.Count == 0)
        {
            var ruling = answer.Rule(Possible[0], answer.Value);
            Objection = string.Join("; ", _answers.Select(one => $"{one.What} got {Text(one.Status, one.Value)}"))
                + (_answers.Count > 1 ? ". No order of them explains that." : $", but the rules say {Text(ruling.Status, ruling.Value)}.");
            return;
        }

        Possible = next.Count == 1 ? next : [.. next.DistinctBy(state => state.ToString())];
        _answers.Clear();
    }

    private sealed record Answer(
        string What, int Sent, int Answered, StatusCode Status, long Value, Func<TState, long, Ruling<TState>> Rule);
}
