using Swarm.Agent.Reports;
using Swarm.Cluster.Protocol;
using Swarm.Results;

namespace Swarm.Cluster.Agents;

/// <summary>
/// An agent's own copy of its figures, as the folder of a shard, which <c>report</c> can merge with the others. It is deleted once the
/// controller has them all. An agent that cannot write still serves.
/// </summary>
internal sealed class ShardBackup : IDisposable
{
    private readonly AgentSetup _setup;
    private readonly JournalHeader _header;
    private readonly string _folder;
    private JournalWriter? _journal;
    private bool _isKept;

    public ShardBackup(AgentSetup setup, Assignment assignment, RunPlan publicPlan)
    {
        _setup = setup;
        _header = new JournalHeader(RunResult.CurrentFormatVersion, publicPlan, assignment.Shard, [assignment.Name]);
        _folder = Path.GetFullPath(Path.Combine(setup.Folder, $"{assignment.RunId}-part-{assignment.Shard.Index + 1}"));
        Try(() => _journal = new JournalWriter(Directory.CreateDirectory(_folder).FullName, _header));
    }

    public void Add(IntervalSnapshot snapshot) => Try(() => _journal?.Add(snapshot));

    /// <summary>Writes the result of this part alone, and keeps the folder.</summary>
    public void Keep(string cause) => Try(() =>
    {
        if (_journal is null)
        {
            return;
        }

        _isKept = true;
        _journal.Add(new Notice(NoticeKind.Invalid, $"Agent {_header.Agents[0]} was cut off from its run: {cause}."));
        _journal.Dispose();
        var result = ShardMerge.Of([Journal.Open(_folder)]);
        ResultFile.WriteJson(Path.Combine(_folder, StoredResult.FileName), result);
        ReportFeature.WriteFiles(_setup.App, _folder, result);
        _setup.Terminal.WriteLine($"The figures of agent {_header.Agents[0]} are in {_folder}. \"report DIR...\" merges such folders.");
    });

    public void Dispose() => Try(() =>
    {
        _journal?.Dispose();
        if (!_isKept && Directory.Exists(_folder))
        {
            Directory.Delete(_folder, recursive: true);
        }
    });

    private void Try(Action write)
    {
        try
        {
            write();
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or StoredResultException)
        {
            _journal = null;
            _setup.Terminal.Warn($"Agent {_header.Agents[0]} keeps no copy of its figures: {error.Message} Give it another --out.");
        }
    }
}
