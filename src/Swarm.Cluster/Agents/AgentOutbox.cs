using System.Text.Json;
using Swarm.Cluster.Connection;
using Swarm.Cluster.Protocol;
using Swarm.Core.Runs;
using Swarm.Results;

namespace Swarm.Cluster.Agents;

/// <summary>What an agent has for its controller. It holds no more than gathers before a silent silo counts as lost.</summary>
internal sealed class AgentOutbox(string agent)
{
    private readonly object _gate = new();
    private readonly NumberedLog<Dispatch> _unsent = new();
    private RunPhase? _finished;

    // The first report goes at once, since it has to open its line before the agent counts as silent.
    private bool _hasNews = true;
    private bool _isClosed;

    public void Add(IntervalSnapshot snapshot) => Add(new Dispatch(agent, JsonSerializer.Serialize(snapshot, ResultJson.Compact)));

    public void Add(Notice notice) => Add(new Dispatch(agent, Notice: notice));

    public void Finished(RunPhase phase) => Change(() => (_finished, _isClosed) = (phase, phase == RunPhase.Finish));

    /// <summary>Tells the controller that this agent will take no part.</summary>
    public void Quit(string reason) => Change(() =>
    {
        _unsent.Add(new Dispatch(agent, Loss: reason));
        _isClosed = true;
    });

    /// <summary>Blocks until the last of it has been sent. With nothing to say it still reports, as a heartbeat.</summary>
    /// <exception cref="RunAbandonedException">Nobody listens any more.</exception>
    public void Deliver(RunLine line)
    {
        try
        {
            for (var wasLast = false; !wasLast;)
            {
                (var report, wasLast) = Next();
                if (line.Report(report) is { } cause)
                {
                    throw new RunAbandonedException(cause);
                }

                lock (_gate)
                {
                    _unsent.Confirm(report.First + report.Dispatches.Count);
                }
            }
        }
        finally
        {
            Change(() => _isClosed = true);
        }
    }

    private (AgentReport Report, bool IsLast) Next()
    {
        lock (_gate)
        {
            if (!_hasNews)
            {
                // Longer than the gap between snapshots, so that those are the heartbeat whenever they flow.
                Monitor.Wait(_gate, Timing.Heartbeat * 1.5);
            }

            var dispatches = _unsent.Read(Dispatch.LengthOf);
            _hasNews = dispatches.Length < _unsent.Count;
            return (new AgentReport(agent, _unsent.First, dispatches, _hasNews ? null : _finished), _isClosed && !_hasNews);
        }
    }

    private void Add(Dispatch dispatch) => Change(() => _unsent.Add(dispatch));

    private void Change(Action change)
    {
        lock (_gate)
        {
            if (!_isClosed)
            {
                change();
                _hasNews = true;
                Monitor.Pulse(_gate);
            }
        }
    }
}
