using System.Text.RegularExpressions;
using Swarm.Core.Failures;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Explore;

/// <summary>Tells the failures of many sequences apart, from any thread. Which bot a failure struck makes no difference.</summary>
internal sealed partial class Findings
{
    public const int Most = 10;

    private readonly Lock _gate = new();
    private readonly List<Finding> _all = [];
    private readonly HashSet<string> _bots = [];

    public IReadOnlyList<Finding> All => _all;

    public void Add(FailureGroup failure, MoveScript script)
    {
        lock (_gate)
        {
            var bots = script.Steps.SelectMany(step => step.Arguments).Where(argument => argument.IsBot);
            _bots.UnionWith(bots.Select(bot => bot.Label ?? bot.Key));
            _bots.UnionWith(failure.Cases.SelectMany(one => one.Story.Bots));
            var finding = Of(failure);
            if (finding is null && _all.Count < Most && failure.Cases.Count > 0)
            {
                _all.Add(finding = new Finding(new Example(failure, script)));
            }

            finding?.Count += 1;
            if (script.Steps.Count < finding?.Shortest.Steps.Count)
            {
                finding.Shortest = script;
            }
        }
    }

    /// <summary>The finding that a failure is one more of; null if there is none.</summary>
    public Finding? Of(FailureGroup failure)
    {
        lock (_gate)
        {
            var anonymous = WithoutBots(failure);
            return _all.Find(finding => FailureReader.AreAlike(WithoutBots(finding.First.Failure), anonymous));
        }
    }

    [GeneratedRegex(@"[\w-]+")]
    private static partial Regex Word();

    private FailureGroup WithoutBots(FailureGroup failure) =>
        failure with { Cause = Word().Replace(failure.Cause, word => _bots.Contains(word.Value) ? "*" : word.Value) };
}
