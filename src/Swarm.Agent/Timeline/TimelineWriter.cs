using Swarm.Agent.Display;
using Swarm.Agent.Redaction;
using Swarm.Agent.Storage;
using Swarm.Results;

namespace Swarm.Agent.Timeline;

/// <summary>
/// Writes a process's timeline when the run ends: as its output, or on an agent of a cluster when its services are disposed.
/// </summary>
internal sealed class TimelineWriter(TimelineRecorder timeline, TimelineFile file, Secrets secrets) : RunOutput
{
    public override void OnEnd(RunResult result) => Write();

    public IEnumerable<string> Footnotes()
    {
        var (kept, omitted) = (Figures.Count(timeline.Events.Count), Figures.Count(timeline.Omitted));
        var cut = timeline.Omitted == 0 ? "" : $" (the first {kept} events; {TimelineFeature.Events.Flag} left out {omitted})";
        return File.Exists(file.Path) ? [$"Timeline: {ResultFolder.Show(file.Path)}{cut}"] : [];
    }

    private void Write()
    {
        Directory.CreateDirectory(Path.GetDirectoryName(Path.GetFullPath(file.Path))!);
        ResultFile.Write(file.Path, output => ChromeTraceWriter.Write(output, timeline, secrets, file.Agent));
    }

    /// <summary>The service that does it on an agent of a cluster.</summary>
    internal sealed class OnDisposal(TimelineRecorder timeline, TimelineFile file, Secrets secrets, Terminal terminal) : IDisposable
    {
        public void Dispose()
        {
            var writer = new TimelineWriter(timeline, file, secrets);
            writer.Write();
            terminal.Write(writer.Footnotes().Select(note => new Line(note)));
        }
    }
}
