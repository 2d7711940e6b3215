using Swarm.Agent.Display;
using Swarm.Agent.Storage;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Capacity;

/// <summary>Prints a search: a row as each step ends, and then the answer.</summary>
internal sealed class CapacityView(Terminal terminal, CapacityRange range)
{
    public void Begin(RunPlan first)
    {
        var names = string.Join(" and ", first.Named.Select(plan => plan.Name));
        var step = Figures.Duration(first.Scenarios[0].Load.Length ?? TimeSpan.Zero);
        terminal.WriteWrapped(
            $"Searching in steps of {step} for the most {(range.IsRate ? "starts" : "instances")} of {names} at which:", Tone.Heading);
        first.Thresholds.ToList().ForEach(threshold => terminal.WriteWrapped(threshold, prefix: "  "));
        terminal.Write(
            [Line.Blank, new Line(Row("step", range.IsRate ? "rate" : "instances", "passed/s", "p99 ms", "Swarm CPU", ""), Tone.Heading)]);
    }

    public void Show(int number, CapacityStep step, bool isSecondTry)
    {
        var outcome = step.Verdict switch
        {
            Verdict.Passed => isSecondTry ? "held again" : "held",
            Verdict.Failed => isSecondTry ? "broke this time" : "broke",
            Verdict.Invalid => step.LimitedBy == CapacityLimit.Swarm ? "too much for Swarm" : "cannot tell",
            _ => "interrupted",
        };
        var level = range.IsRate ? Figures.Rate(step.Level) : Figures.Count((long)step.Level);
        var cpu = step.Cpu is { } share ? Figures.Percent(share) : Figures.None;
        terminal.WriteLine(
            Row(Figures.Count(number), level, Figures.Number(step.PerSecond), Figures.Number(step.P99Ms), cpu, outcome),
            ResultSummary.ToneOf(step.Verdict));
    }

    public void End(CapacityResult result, string folder)
    {
        terminal.Write([Line.Blank, new Line($"Results: {ResultFolder.Show(folder)}"), Line.Blank]);
        var capacity = result.Capacity is { } level ? range.Describe(level) : null;
        var held = result.Steps.Where(step => step.Verdict == Verdict.Passed).Max(step => (double?)step.Level);
        terminal.WriteWrapped(
            result.LimitedBy switch
            {
                CapacityLimit.Unknown =>
                    "INTERRUPTED" + (held is null ? "" : $": the highest level that held was {range.Describe(held.Value)}"),
                CapacityLimit.Backend when capacity is null => "NO CAPACITY: no level held twice",
                _ when capacity is null => "CANNOT TELL: no level held twice",
                CapacityLimit.Backend => $"CAPACITY {capacity}, confirmed by a second run",
                _ => $"CAPACITY at least {capacity}, confirmed by a second run",
            },
            ResultSummary.ToneOf(result.Verdict));
        if (result.LimitedBy == CapacityLimit.Range)
        {
            terminal.WriteWrapped("Neither the backend nor Swarm was the limit. Raise --to.", prefix: "  ");
        }
        else if (result.LimitedBy != CapacityLimit.Unknown && CapacityResult.Limiting(result.Steps, result.BrokeAt) is { } limiting)
        {
            var who = result.LimitedBy switch
            {
                CapacityLimit.Swarm => "Swarm was the limit, and the backend may take more",
                CapacityLimit.Scenario => "The scenario was the limit, and the backend may take more",
                _ => "The backend was the limit",
            };
            terminal.WriteWrapped(
                $"{who}. At {range.Describe(limiting.Level)}{(limiting.Folder is null ? "" : $" ({limiting.Folder})")}:", prefix: "  ");
            limiting.Reasons.ToList().ForEach(reason => terminal.WriteWrapped(reason, prefix: "  - "));
        }
    }

    private static string Row(string step, string level, string rate, string p99, string cpu, string outcome) =>
        $"{step,4}  {level,11}  {rate,10}  {p99,8}  {cpu,9}  {outcome}".TrimEnd();
}
