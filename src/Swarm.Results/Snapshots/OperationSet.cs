namespace Swarm.Results;

/// <summary>Totals by scenario and operation, in order of first use.</summary>
internal sealed class OperationSet
{
    private readonly OrderedDictionary<(string Scenario, OperationKind Kind, string Name, bool IsWarmup), OperationTotals> _totals = [];

    public IEnumerable<OperationInterval> All =>
        _totals.Select(cell => new OperationInterval(cell.Key.Scenario, cell.Key.Kind, cell.Key.Name, cell.Key.IsWarmup, cell.Value));

    public IEnumerable<OperationInterval> Measured => All.Where(operation => !operation.IsWarmup);

    /// <summary>New totals for each kind and name, over all the scenarios among <paramref name="operations"/>.</summary>
    public static IEnumerable<(OperationKind Kind, string Name, OperationTotals Totals)> Together(
        IEnumerable<OperationInterval> operations) =>
        operations.GroupBy(operation => (operation.Kind, operation.Name)).Select(same => (same.Key.Kind, same.Key.Name, Sum(same)));

    public static OperationTotals Sum(IEnumerable<OperationInterval> operations) =>
        operations.Aggregate(new OperationTotals(), (sum, operation) => sum.Add(operation.Totals));

    public void Add(OperationInterval operation)
    {
        var key = (operation.Scenario, operation.Kind, operation.Name, operation.IsWarmup);
        if (!_totals.TryGetValue(key, out var totals))
        {
            _totals[key] = totals = new OperationTotals();
        }

        totals.Add(operation.Totals);
    }

    /// <summary>
    /// New totals of what was measured under a name; null if nothing was. Should two kinds share the name, the first counts.
    /// </summary>
    public OperationTotals? Find(string name, string? scenario) =>
        Together(Named(name).Where(operation => !operation.IsWarmup && (scenario is null || operation.Scenario == scenario)))
            .OrderBy(operation => operation.Kind).Select(operation => operation.Totals).FirstOrDefault();

    // The name is tested before an interval is made: a threshold with a * may look up thousands of names a second.
    private IEnumerable<OperationInterval> Named(string name) => _totals.Where(cell => cell.Key.Name == name)
        .Select(cell => new OperationInterval(cell.Key.Scenario, cell.Key.Kind, name, cell.Key.IsWarmup, cell.Value));
}
