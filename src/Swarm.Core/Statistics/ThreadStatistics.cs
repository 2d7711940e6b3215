using Swarm.Results;
using Swarm.Threading;

namespace Swarm.Core.Statistics;

/// <summary>What one thread has recorded since the last snapshot. Its lock is contended only by that snapshot, once a second.</summary>
internal sealed class ThreadStatistics(RunStatistics owner, int parts)
{
    private readonly (OperationTable.Row Row, OperationTotals? Totals)[][] _parts = [.. Enumerable.Repeat(
        Array.Empty<(OperationTable.Row, OperationTotals?)>(), parts)];

    private SpinLock _gate = new(enableThreadOwnerTracking: false);

    public RunStatistics Owner { get; } = owner;

    public Thread Thread { get; } = Thread.CurrentThread;

    public Histogram SchedulerDelay { get; private set; } = new();

    public Histogram Lateness { get; private set; } = new();

    public SpinHold Enter() => new(ref _gate);

    /// <summary>Call it between <see cref="Enter"/> and disposing its result.</summary>
    public OperationTotals Totals(int part, OperationTable.Row row)
    {
        ref var cells = ref _parts[part];
        if (row.Id >= cells.Length)
        {
            Array.Resize(ref cells, (row.Id * 2) + 8);
        }

        ref var cell = ref cells[row.Id];
        if (cell.Totals is null)
        {
            cell = (row, new OperationTotals());
        }

        return cell.Totals!;
    }

    /// <summary>Hands over all that was recorded. Merging is left to the caller, so that the thread is held up only for a swap.</summary>
    public (List<(int Part, OperationTable.Row Row, OperationTotals Totals)> Cells, Histogram SchedulerDelay, Histogram Lateness) Take()
    {
        List<(int, OperationTable.Row, OperationTotals)> cells = [];
        using var entered = Enter();
        for (var part = 0; part < _parts.Length; part++)
        {
            foreach (var (row, totals) in _parts[part])
            {
                if (totals is not null)
                {
                    cells.Add((part, row, totals));
                }
            }

            Array.Clear(_parts[part]);
        }

        var taken = (cells, SchedulerDelay, Lateness);
        (SchedulerDelay, Lateness) = (new(), new());
        return taken;
    }
}
