using System.Collections.Concurrent;
using Swarm.Abstractions;

namespace Swarm.Results;

/// <summary>Numbers a run's operation names, and bounds them: past the bound, new names of a kind share one overflow row.</summary>
internal sealed class OperationTable
{
    /// <summary>Per kind, so that a flood of custom names cannot crowd out a call.</summary>
    public const int MaxNamesPerKind = 500;

    public const string OverflowName = "(other)";

    public static readonly int MaxRows = Enum.GetValues<OperationKind>().Length * (MaxNamesPerKind + 1);

    private readonly ConcurrentDictionary<(OperationKind, string), Row> _rows = new();
    private readonly int[] _namesPerKind = new int[Enum.GetValues<OperationKind>().Length];
    private int _count;

    public Row Resolve(Operation operation)
    {
        if (operation.Row is not Row row || row.Table != this)
        {
            operation.Row = row = Resolve(operation.Kind, operation.Name);
        }

        return row;
    }

    public Row Resolve(OperationKind kind, string name)
    {
        if (_rows.TryGetValue((kind, name), out var row))
        {
            return row;
        }

        lock (_namesPerKind)
        {
            var key = _namesPerKind[(int)kind] < MaxNamesPerKind || _rows.ContainsKey((kind, name)) ? name : OverflowName;
            if (!_rows.TryGetValue((kind, key), out row))
            {
                _namesPerKind[(int)kind] += key == OverflowName ? 0 : 1;
                _rows[(kind, key)] = row = new Row(this, _count++, kind, key);
            }

            return row;
        }
    }

    /// <summary>A name's place in the table. Ids count from 0 in order of first use.</summary>
    internal sealed class Row(OperationTable table, int id, OperationKind kind, string name)
    {
        public OperationTable Table { get; } = table;

        public int Id { get; } = id;

        public OperationKind Kind { get; } = kind;

        public string Name { get; } = name;
    }
}
