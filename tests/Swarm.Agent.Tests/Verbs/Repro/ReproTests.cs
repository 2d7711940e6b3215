using System.Collections.Concurrent;
using System.Text.Json;
using Swarm.Core.Failures;
using Swarm.Results;

namespace Swarm.Agent.Tests.Verbs.Repro;

internal sealed class ReproTests : ReproFixture
{
    [Test]
    public void One_unlucky_iteration_in_a_thousand_fails_the_same_way_twenty_times_out_of_twenty()
    {
        var run = Command("run Unlucky -u 8 -i 5000 --seed 11");
        Assert.That(Seen, Has.Count.InRange(1, 15));

        var reruns = Enumerable.Range(0, 20).Select(_ => Repro(run)).ToList();

        Assert.That(reruns.Select(rerun => rerun.Exit), Is.All.EqualTo(1));
        Assert.That(reruns.Select(rerun => rerun.Output), Is.All.Contains("Reproduced: it failed the same way"));
        Assert.That(Seen.TakeLast(20).Distinct().Single(), Is.AnyOf([.. Seen.SkipLast(20)]));
    }

    [Test]
    public void A_rerun_has_the_options_set_up_choices_role_counter_and_row_of_its_iteration()
    {
        var feed = Agent.PathOf("accounts.csv");
        File.WriteAllLines(feed, Enumerable.Range(0, 50).Select(row => $"player{row}").Prepend("name"));
        var run = Command($"run Drawing -u 4 -i 40 --set FailAt=23 --set 'Accounts={feed}'");

        var rerun = Repro(run);

        Assert.That(Seen, Has.Count.EqualTo(2), rerun.Output);
        Assert.That(Seen.Last(), Is.EqualTo(Seen.First()));
        Assert.That(File.Exists(Path.Combine(rerun.Folder, "trace.json")), Is.True);
    }

    [Test]
    public void The_first_three_stories_of_a_cause_are_kept_and_each_can_be_run_again()
    {
        var run = Command("run Always -i 10");
        var stories = Directory.GetFiles(Path.Combine(run.Folder, "stories"), "*.json").OrderBy(path => path.Length).ThenBy(path => path)
            .ToList();
        using var third = JsonDocument.Parse(File.ReadAllText(stories[^1]));
        Seen.Clear();

        Command($"repro '{run.Folder}' {Path.GetFileNameWithoutExtension(stories[^1])}");

        Assert.That(stories, Has.Count.EqualTo(3));
        Assert.That(File.ReadAllText(Path.Combine(run.Folder, "result.json")), Does.Contain("\"repro\": \"dotnet "));
        Assert.That(third.RootElement.GetProperty("formatVersion").GetInt32(), Is.EqualTo(1));
        Assert.That(Seen, Is.EqualTo(new[] { "iteration 2" }));
    }

    [Test]
    public void An_iteration_that_took_a_ticket_names_its_partner_and_gets_one_again()
    {
        var run = Command("run Pairs -u 2 -i 2");

        Assert.That(run.Output, Does.Match(@"board +took Offer .*<- placed by Pairs#\d"));
        Assert.That(Repro(run).Output, Does.Contain("Reproduced: it failed the same way"));
    }

    [Test]
    public void In_a_mix_the_partner_comes_from_the_other_scenario()
    {
        var rerun = Repro(Command("run Giver Taker -u 2 -i 2"));

        Assert.That(rerun.Output, Does.Contain("<- placed by Giver#0").And.Contain("Reproduced: it failed the same way"));
    }

    [Test]
    public void A_rerun_that_is_left_without_its_partner_says_so()
    {
        var rerun = Repro(Command("run Pairs -u 2 -i 2"), "--partners 0 --wait-timeout 10ms");

        Assert.That(rerun.Exit, Is.EqualTo(1));
        Assert.That(rerun.Output, Does.Contain("Not reproduced: the iteration needs partners"));
    }

    [TestCase("bot-9 waited 0.5 s", "Invite.cs:12", true)]
    [TestCase("bot-1 waited 10 s", null, true)]
    [TestCase("bot-1 waited 10 s", "Invite.cs:30", false)]
    [TestCase("bot-1 was refused", "Invite.cs:12", false)]
    public void A_failure_is_the_same_whatever_its_numbers_and_even_if_its_line_was_lost(string cause, string? location, bool alike)
    {
        var first = new FailureGroup { Id = "1", Scenario = "Invite", Step = FailureStep.Run, Cause = "bot-1 waited 10 s", Message = "" };

        var second = first with { Id = "2", Cause = cause, Location = location };

        Assert.That(FailureReader.AreAlike(first with { Location = "Invite.cs:12" }, second), Is.EqualTo(alike));
    }

    [Test]
    public void A_failed_SetUp_is_run_again_on_the_same_instance()
    {
        Assert.That(Repro(Command("run BadStart -u 4 -i 4")).Output, Does.Contain("Reproduced: it failed the same way"));
    }

    [Test]
    public void An_iteration_that_waits_for_the_end_of_the_run_meets_it_again()
    {
        Assert.That(Repro(Command("run LateFailure -d 2s")).Output, Does.Contain("Reproduced: it failed the same way"));
    }

    [Test]
    public void A_rerun_that_passes_exits_with_0_and_says_what_is_not_replayed()
    {
        var rerun = Repro(Command("run Always"), "--set Mended=true");

        Assert.That(rerun.Exit, Is.Zero);
        Assert.That(rerun.Output, Does.Contain("Not reproduced: it did not fail"));
    }

    [Test]
    public void A_secret_option_is_in_no_story_and_must_be_given_again()
    {
        var run = Command("run Leaky --set Key=hunter2secret");

        var files = Directory.EnumerateFiles(run.Folder, "*", SearchOption.AllDirectories).Select(File.ReadAllText);
        Assert.That(files.Append(run.Output), Has.None.Contains("hunter2secret"));
        Assert.That(Repro(run).Exit, Is.EqualTo(2));
        Assert.That(Repro(run, "--set Key=hunter2secret").Output, Does.Contain("Reproduced"));
    }

    [Test]
    public void A_folder_or_failure_that_is_not_there_is_refused()
    {
        var refused = new[]
        {
            Command($"repro '{Agent.PathOf("nowhere")}'"),
            Command($"repro '{Command("run Always --set Mended=true").Folder}'"),
            Command($"repro '{Command("run Always").Folder}' cafe"),
        };

        Assert.That(refused.Select(one => one.Exit), Is.All.EqualTo(2));
        Assert.That(refused[1].Output, Does.Contain("has no failed iteration"));
        Assert.That(refused[2].Output, Does.Match("has no failure \"cafe\". It has [0-9a-f]{8}"));
    }

    public sealed class Unlucky(ConcurrentQueue<string> seen) : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            await Task.Yield();
            if (swarm.Random.Next(1000) == 0)
            {
                seen.Enqueue($"{swarm.Iteration} {swarm.Random.Next()}");
                throw new InvalidOperationException("unlucky");
            }
        }
    }

    public sealed class Drawing(ConcurrentQueue<string> seen) : ScenarioBase
    {
        private Plain _bot;
        private int _level;

        [ScenarioOption("")]
        public int FailAt { get; set; }

        [ScenarioOption("")]
        public string Accounts { get; set; } = "";

        public override Task SetUp(ISwarmAgent swarm)
        {
            (_bot, _level) = (Spawn<Plain>(), swarm.Random.Next());
            return Task.CompletedTask;
        }

        public override async Task Run(ISwarmAgent swarm)
        {
            var board = swarm.Blackboard;
            var drawn =
                $"{swarm.Instance} {_level} {swarm.Random.Next()} {_bot.Runtime.Random.Next()} {Spawn<Plain>().Runtime.Random.Next()} "
                + $"{await board.RoundRobinRole("a", "b", "c", "d", "e")} {await board.Increment("n")} "
                + (await board.NextRow(new Feed<Account>(Accounts, FeedMode.Unique))).Name;
            if (swarm.Iteration == FailAt)
            {
                seen.Enqueue(drawn);
                throw new InvalidOperationException("picked");
            }
        }
    }

    public sealed class Always(ConcurrentQueue<string> seen) : ScenarioBase
    {
        [ScenarioOption("")]
        public bool Mended { get; set; }

        public override Task Run(ISwarmAgent swarm)
        {
            seen.Enqueue($"iteration {swarm.Iteration}");
            return Mended ? Task.CompletedTask : throw new InvalidOperationException("broken");
        }
    }

    public sealed class Pairs : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm) =>
            await (await swarm.Blackboard.RoundRobinRole<ScenarioBase>(new Giver(), new Taker())).Run(swarm);
    }

    public sealed class Giver : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm) =>
            await (await swarm.Blackboard.Tickets.PlaceTicket(new Offer(7))).WaitUntilTaken();
    }

    public sealed class Taker : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            await swarm.Blackboard.Tickets.TryGetTicket<Offer>().ThrowIfTicketIsNull();
            throw new InvalidOperationException("bad offer");
        }
    }

    public sealed class BadStart : ScenarioBase
    {
        public override Task SetUp(ISwarmAgent swarm) =>
            swarm.Instance == 2 ? throw new InvalidOperationException("no") : Task.CompletedTask;

        public override Task Run(ISwarmAgent swarm) => Task.CompletedTask;
    }

    public sealed class LateFailure : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            await swarm.UntilStopping();
            throw new InvalidOperationException("late");
        }
    }

    public sealed class Leaky : ScenarioBase
    {
        [ScenarioOption("", Secret = true)]
        public string Key { get; set; } = "";

        public override async Task Run(ISwarmAgent swarm)
        {
            await swarm.Blackboard.RoundRobinRole([Key]);
            throw new InvalidOperationException($"{Key} was refused");
        }
    }

    internal sealed class Plain(BotRuntime runtime) : BotClientBase(runtime);

    internal sealed record Account(string Name);

    internal sealed record Offer(int Price) : SwarmTicketBase;
}
