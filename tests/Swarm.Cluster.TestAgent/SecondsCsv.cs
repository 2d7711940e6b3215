using Swarm.Results;

namespace Swarm.Cluster.TestAgent;

/// <summary>An output as a user would write it, which the manual shows.</summary>
public sealed class SecondsCsv : RunOutput
{
    private string _path = "";

    public override void OnStart(RunStart run)
    {
        _path = Path.Combine(run.Folder ?? ".", "seconds.csv");
        File.WriteAllLines(_path, ["second,passed,failed"]);
    }

    public override void OnSecond(RunSecond second) =>
        File.AppendAllLines(_path, [FormattableString.Invariant($"{second.Second},{second.Iterations.Passed},{second.Iterations.Failed}")]);
}
