using Swarm.Agent.Tests.Verbs.Repro;

namespace Swarm.Agent.Tests.Verbs.Explore;

/// <summary>Each test shrinks the failure of a fixed script, so that no search decides where shrinking starts.</summary>
internal sealed class ShrinkingTests : ReproFixture
{
    [Test]
    public void A_sequence_that_is_only_slow_does_not_keep_a_failure_from_shrinking() =>
        Assert.That(Shrink(nameof(BrokenWhenWarm)), Does.Match(@"shortest sequence has 2 moves:\s+1\. warm: true\s+2\. break\s+Story"));

    [Test]
    public void A_move_is_left_out_that_only_changes_the_place_of_a_later_argument() =>
        Assert.That(Shrink(nameof(SecondLetter)), Does.Match(@"has 2 moves:\s+1\. send a bill\s+2\. open\(bill\)\s+Story"));

    private string Shrink(string script) => Command($"explore '{Command($"run {script}").Folder}' --time-limit 5m").Output;

    public sealed class Cache : ScenarioBase
    {
        // Counted in checks, so that it holds at any speed: a wait that is cut short makes about 14, and a full one at least 20.
        private const int ChecksOfAColdRead = 17;

        public override Task Run(ISwarmAgent swarm)
        {
            var (isWarm, checksLeft) = (false, 0);
            swarm.Eventually("the answer comes", () => checksLeft-- <= 0, within: TimeSpan.FromSeconds(1));
            return swarm.Explore(3, moves => moves
                .Add("warm", () => Task.FromResult(isWarm = true))
                .Add("read", () => Task.FromResult(checksLeft = isWarm ? 0 : ChecksOfAColdRead))
                .Add("break", () => Task.FromResult(checksLeft = int.MaxValue), when: () => isWarm));
        }
    }

    public sealed class BrokenWhenWarm : Replay<Cache>
    {
        protected override void Write(ReplayScript script) => script.Then("warm").Then("read").Then("read").Then("break");
    }

    public sealed class Mailbox : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm)
        {
            var (letters, opened) = (new List<string>(), "");
            swarm.Always("no bill is opened", () => opened != "bill");
            return swarm.Explore(3, moves => moves
                .Add("send a card", () => Send("card"))
                .Add("send a bill", () => Send("bill"))
                .Add("open", letters, letter => Task.FromResult(opened = letter)));

            Task Send(string letter)
            {
                letters.Add(letter);
                return Task.CompletedTask;
            }
        }
    }

    public sealed class SecondLetter : Replay<Mailbox>
    {
        protected override void Write(ReplayScript script) => script.Then("send a card").Then("send a bill").Then("open", "#2");
    }
}
