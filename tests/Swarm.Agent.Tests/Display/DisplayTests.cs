using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Time.Testing;
using Spectre.Console;
using Swarm.Agent.Display;
using Swarm.Agent.Redaction;
using Swarm.Results;

namespace Swarm.Agent.Tests.Display;

[FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
internal sealed class DisplayTests : IDisposable
{
    private const string Hostile = "[red]x[/] \u001b]0;title\u0007 \u009b2J \r\u202e\nPASSED";
    private const string LongName = "game.MatchmakingService/SubscribeToTicketUpdates";

    private static readonly RunResult Result = new()
    {
        Seed = 1,
        Verdict = Verdict.Failed,
        Reasons = [Hostile, string.Join(' ', Enumerable.Repeat("The backend could not keep up.", 6))],
        Iterations = new IterationCounts(1_234_567, 1_234_560, 7, 0, 0),
        Operations =
        [
            new() { Kind = OperationKind.Iteration, Name = "Ping", Count = 1_234_567, Errors = 7, P50Ms = 1.5, P99Ms = 1900 },
            new() { Kind = OperationKind.Call, Name = LongName, Count = 1, Errors = 0, P50Ms = 0.012, BytesSent = 1_500_000 },
            new() { Kind = OperationKind.Custom, Name = Hostile, Count = 1, Errors = 0 },
        ],
        Failures =
            [new() { Id = "1", Scenario = "Ping", Step = FailureStep.Run, Cause = Hostile, Message = Hostile, Location = "Ping.cs:21" }],
        Health = [new() { Agent = "local", Cores = 2, MeanCpu = 0.5, SchedulerDelayP99Ms = 1, LatenessP99Ms = 1 }],
        MeasuredSeconds = 10,
        ElapsedSeconds = 5,
        StartedAt = DateTimeOffset.UnixEpoch,
        Plan = new RunPlan { Seed = 1, Scenarios = [new ScenarioPlan("Ping", new LoopingPlan { Duration = TimeSpan.FromSeconds(10) })] },
    };

    private readonly StringWriter _output = new() { NewLine = "\n" };

    private string[] Lines => _output.ToString().TrimEnd().ReplaceLineEndings("\n").Split('\n');

    public void Dispose() => _output.Dispose();

    [Test]
    public void Hostile_text_stays_text([Values] bool onScreen)
    {
        Print(onScreen ? Screen(ColorSystemSupport.NoColors) : new Terminal(_output, _output));

        Assert.That(Lines.SelectMany(line => line).Where(letter => char.IsControl(letter) || letter == '\u202e'), Is.Empty);
        Assert.That(Lines, Has.Some.Contains(@"[red]x[/] \u001b]0;title\u0007").And.None.EqualTo("PASSED"));
    }

    [Test, SetCulture("de-DE")]
    public void The_summary_fits_80_columns_cuts_no_name_and_ends_with_the_verdict()
    {
        Print(Screen(ColorSystemSupport.NoColors));

        Assert.That(Lines, Has.All.Length.AtMost(80).And.Some.EqualTo(" " + LongName).And.Some.Contains("1 x Ping.Run at Ping.cs:21"));
        Assert.That(Lines, Has.One.Match(@"^ Ping +1,234,567 +7 +1\.50 +- +1,900 +-$"));
        Assert.That(Lines.SkipWhile(line => line != "FAILED").Skip(1), Is.Not.Empty.And.All.StartsWith("  "));
    }

    [Test]
    public void Piped_output_keeps_each_row_and_reason_on_one_line()
    {
        Print(new Terminal(_output, _output));
        Assert.That(Lines, Has.One.Match($"^ {LongName} +1 .*0\\.012.* 1\\.50 MB$").And.One.EqualTo("  - " + Result.Reasons[1]));
    }

    [Test]
    public void The_live_view_shows_progress_and_is_erased_afterwards()
    {
        Swarm.Agent.Display.Progress.Show(Screen(ColorSystemSupport.Standard), show => show(Result));

        Assert.That(_output.ToString(), Does.Contain("[############............] 5s of 10s").And.Contain("1,234,560 passed, 7 failed"));
        Assert.That(_output.ToString().Split("5s of 10s")[^1], Does.Contain("\u001b[2K").And.Contain("\u001b[?25h"));
    }

    [Test]
    public void Without_a_terminal_progress_is_a_plain_line_every_five_seconds()
    {
        Swarm.Agent.Display.Progress.Show(new Terminal(_output, _output), show => Enumerable.Repeat(Result, 10).ToList().ForEach(show));
        Assert.That(Lines, Has.Length.EqualTo(2).And.All.StartsWith("[5s of 10s] 0 instances"));
    }

    [Test]
    public void Setting_up_a_crowd_shows_how_much_of_it_is_ready()
    {
        var view = new Swarm.Agent.Display.Progress(new Terminal(_output, _output))
            .View(Result with { StartedAt = null, SetUps = (Ready: 62_500, Asked: 250_000) });

        Assert.That(view.Select(line => line.Text), Has.One.EqualTo("[######..................] setting up, 62,500 of 250,000 ready"));
    }

    [Test]
    public void A_flood_of_logs_is_bounded_and_what_was_left_out_is_counted()
    {
        var time = new FakeTimeProvider();
        using (var log = new TerminalLog(new Terminal(_output, _output), Secrets.None, time, linesPerSecond: 3))
        {
            var logger = log.CreateLogger("Ping");
            Enumerable.Range(0, 10).ToList().ForEach(_ => logger.LogWarning("flood"));
            time.Advance(TimeSpan.FromSeconds(1));
            logger.LogWarning("later");
        }

        Assert.That(Lines, Has.Exactly(3).EndsWith("flood").And.One.EndsWith("later").And.One.StartsWith("warning: 7 log lines"));
    }

    private static void Print(Terminal terminal) =>
        ResultSummary.Print(terminal, new ExplainedResult(Result, null, Array.Empty<string>().ToLookup(line => line), []));

    private Terminal Screen(ColorSystemSupport colors)
    {
        var screen = AnsiConsole.Create(new AnsiConsoleSettings
        {
            Out = new AnsiConsoleOutput(_output),
            Ansi = AnsiSupport.Yes,
            Interactive = InteractionSupport.Yes,
            ColorSystem = colors,
            Enrichment = new ProfileEnrichment { UseDefaultEnrichers = false },
        });
        (screen.Profile.Width, screen.Profile.Height) = (80, 24);
        return new Terminal(_output, _output, screen);
    }
}
