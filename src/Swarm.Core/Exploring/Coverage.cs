using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Core.Exploring;

/// <summary>What one agent's instances have checked and played since the run began. Instances add to it once a step.</summary>
internal sealed class Coverage
{
    public const int MaxNames = 1000;

    private const int MaxOutcomes = 32;

    private readonly Lock _gate = new();
    private readonly OrderedDictionary<(string Scenario, PropertyKind Kind, string Name), (long Checks, long Held)> _properties = [];
    private readonly OrderedDictionary<(string Scenario, string Name), Dictionary<string, long>> _moves = [];

    public void Add(string scenario, Property property)
    {
        lock (_gate)
        {
            var key = (scenario, property.Kind, Bounded(property.Name, _properties.ContainsKey((scenario, property.Kind, property.Name))));
            var (checks, held) = _properties.GetValueOrDefault(key);
            _properties[key] = (checks + property.Checks, held + property.Held);
        }
    }

    /// <summary>Counts an outcome of a move, or without one only notes that the move exists.</summary>
    public void Add(string scenario, string move, string? outcome)
    {
        lock (_gate)
        {
            var key = (scenario, Bounded(move, _moves.ContainsKey((scenario, move))));
            if (!_moves.TryGetValue(key, out var outcomes))
            {
                _moves[key] = outcomes = [];
            }

            if (outcome is not null)
            {
                outcome = outcomes.Count < MaxOutcomes || outcomes.ContainsKey(outcome) ? outcome : OperationTable.OverflowName;
                outcomes[outcome] = outcomes.GetValueOrDefault(outcome) + 1;
            }
        }
    }

    public List<PropertyResult> Properties(Func<string, string> redact)
    {
        lock (_gate)
        {
            return [.. _properties.Select(one =>
                new PropertyResult(one.Key.Scenario, one.Key.Kind, redact(one.Key.Name), one.Value.Checks, one.Value.Held))];
        }
    }

    public List<MoveResult> Moves(Func<string, string> redact)
    {
        lock (_gate)
        {
            return [.. _moves.Select(one => new MoveResult(one.Key.Scenario, redact(one.Key.Name), one.Value.ToDictionary()))];
        }
    }

    private string Bounded(string name, bool isKnown) => isKnown ? name
        : _properties.Count + _moves.Count < MaxNames ? BoundedText.Cut(name, Operation.MaxNameLength)
        : OperationTable.OverflowName;
}
