using Swarm.Agent.Verbs.Capacity;
using Swarm.Results;

namespace Swarm.Agent.Tests.Verbs.Capacity;

internal sealed class CapacitySearchTests
{
    private static readonly CapacityRange Rates = new(IsRate: true, From: 10, To: 1e7, Precision: 0.05);

    [Test]
    public void It_lands_within_the_precision_below_any_limit_and_tries_the_answer_twice(
        [Values] bool isRate, [Values(1, 3, 10, 11, 137, 1000, 54_321, 9_999_999)] double limit)
    {
        var result = Search(Rates with { IsRate = isRate }, level => level <= limit ? Verdict.Passed : Verdict.Failed);

        Assert.That(result.Capacity, Is.InRange(limit / 1.05, limit));
        Assert.That(result.Steps.Count(step => step.Level == result.Capacity), Is.EqualTo(2));
        Assert.That((result.LimitedBy, result.Verdict), Is.EqualTo((CapacityLimit.Backend, Verdict.Passed)));
    }

    [Test]
    public void A_level_that_held_only_by_luck_is_not_the_answer()
    {
        var tries = 0;
        var result = Search(Rates, level => level <= 100 || (level == 160 && ++tries == 1) ? Verdict.Passed : Verdict.Failed);
        Assert.That((tries, result.Capacity), Is.EqualTo((2, 100)).Within(5));
        Assert.That(result.Capacity, Is.AtMost(100));
    }

    [Test]
    public void When_Swarm_gives_way_first_it_says_so_and_cannot_vouch_for_the_answer()
    {
        var result = Search(Rates, level => level <= 500 ? Verdict.Passed : Verdict.Invalid);
        Assert.That((result.LimitedBy, result.Verdict), Is.EqualTo((CapacityLimit.Swarm, Verdict.Invalid)));
    }

    [Test]
    public void It_never_goes_past_the_top_of_its_range()
    {
        var result = Search(Rates with { To = 55 }, _ => Verdict.Passed);
        Assert.That(result.Steps.Select(step => step.Level), Is.EqualTo([10, 20, 40, 55, 55]));
        Assert.That(result.LimitedBy, Is.EqualTo(CapacityLimit.Range));
    }

    [Test]
    public void When_nothing_holds_it_fails_after_a_few_steps()
    {
        var result = Search(Rates, _ => Verdict.Failed);
        Assert.That((result.Capacity, result.Verdict, result.Steps.Count), Is.EqualTo(((double?)null, Verdict.Failed, 5)));
    }

    private static CapacityResult Search(CapacityRange range, Func<double, Verdict> backend)
    {
        var (search, steps) = (new CapacitySearch(range), new List<CapacityStep>());
        while (search.Next() is { } level)
        {
            steps.Add(new CapacityStep(level, backend(level), []));
            search.Record(level, steps[^1].Verdict == Verdict.Passed);
        }

        return CapacityResult.Of(range, search, steps, wasInterrupted: false);
    }
}
