using Swarm.Core.Runs;

namespace Swarm.Core.Tests.Runs;

internal sealed class ProgressWatchTests
{
    [TestCase(5, 40, ExpectedResult = 1100, TestName = "A_count_that_stands_still_keeps_its_deadline")]
    [TestCase(4, 40, ExpectedResult = 1190, TestName = "A_count_that_changes_gets_the_whole_limit_again")]
    [TestCase(5, 110, ExpectedResult = 1170, TestName = "A_collection_puts_the_deadline_off_by_its_length")]
    [TestCase(4, 110, ExpectedResult = 1190, TestName = "A_collection_before_the_last_change_puts_nothing_off")]
    public long The_deadline_follows_progress_and_collections(int count, long collected)
    {
        var watch = new ProgressWatch(limit: 100);
        watch.Look(5, now: 1000, collected: 40);
        watch.Look(count, now: 1090, collected);

        return watch.Look(count, now: 1095, collected);
    }
}
