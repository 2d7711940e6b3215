using Swarm.Agent.Display;
using Swarm.Agent.Redaction;
using Swarm.Core.Runs;
using Swarm.Results;

namespace Swarm.Agent.Running;

/// <summary>Takes a run's notices from any thread: it keeps those that come too early, and prints those that come too late.</summary>
internal sealed class NoticeRelay(Terminal terminal, Secrets secrets)
{
    private readonly Lock _gate = new();
    private readonly List<Notice> _early = [];
    private Action<Notice>? _deliver;

    public void Report(Notice notice)
    {
        notice = notice with { Text = secrets.Redact(notice.Text) };
        lock (_gate)
        {
            (_deliver ?? _early.Add)(notice);
        }
    }

    public void Open(RunController controller)
    {
        lock (_gate)
        {
            _deliver = controller.Report;
            _early.ForEach(_deliver);
        }
    }

    /// <summary>No notice changes the verdict once this has returned.</summary>
    public void Close()
    {
        lock (_gate)
        {
            _deliver = notice => terminal.Warn(notice.Text);
        }
    }
}
