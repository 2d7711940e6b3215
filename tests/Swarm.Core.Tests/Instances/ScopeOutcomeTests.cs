using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Instances;

internal sealed class ScopeOutcomeTests : EngineFixture
{
    [Test]
    public void An_exception_that_fails_the_iteration_fails_each_scope_that_it_left([Values] bool wrapped)
    {
        var result = RunOnce(async play =>
        {
            try
            {
                using var outer = Open(play, "Outer");
                Open(play, "Earlier").Dispose();
                using var inner = Open(play, "Inner");
                await Fail(play);
            }
            catch (FormatException error) when (wrapped)
            {
                throw new InvalidOperationException("wrapped", error);
            }
        });

        Assert.That(Errors(result), Is.EquivalentTo(new[] { "Outer 1/1", "Inner 1/1", "Earlier 0/1" }));
    }

    [Test]
    public void A_scope_that_caught_its_exception_has_passed_though_a_later_one_fails_the_iteration()
    {
        var result = RunOnce(async play =>
        {
            using (Open(play, "Retried"))
            {
                await Assert.ThrowsAsync<FormatException>(() => Fail(play));
            }

            await Fail(play);
        });

        Assert.That(Errors(result), Is.EqualTo(new[] { "Retried 0/1" }));
    }

    [Test]
    public void A_scope_has_passed_though_another_branch_threw_while_it_was_open()
    {
        var result = RunOnce(async play =>
        {
            var other = Fail(play);
            using (Open(play, "Sound"))
            {
                await play.Pause(300);
            }

            await other;
        });

        Assert.That(Errors(result), Is.EqualTo(new[] { "Sound 0/1" }));
    }

    [Test]
    public void Scopes_whose_exceptions_are_caught_are_all_counted()
    {
        var result = RunOnce(async play =>
        {
            for (var i = 0; i < 100; i++)
            {
                Assert.Throws<FormatException>(() =>
                {
                    using var scope = Open(play, "Caught");
                    throw new FormatException();
                });
            }
        });

        Assert.That(Errors(result), Is.EqualTo(new[] { "Caught 0/100" }));
    }

    [Test]
    public void A_scope_that_is_cut_off_keeps_its_time([Values] bool withUsing)
    {
        var script = new Script
        {
            OnRun = async play =>
            {
                using var scope = Open(play, "Match");
                Task Wait() => play.NewBot().WaitUntil(() => false);
                await (withUsing ? Wait() : scope.Run(Wait));
            },
        };
        var row = Row(Run(Plan(script, new LoopingPlan { Iterations = 1 }) with { Grace = Seconds(1) }), "Match");

        Assert.That((row.Cancelled, row.Errors), Is.EqualTo((1L, 0L)));
        Assert.That(row.P50Ms, Is.GreaterThan(990));
    }

    private static InstrumentationScope Open(Script play, string name) => play.Swarm.Instrumentation.CreateScope(name);

    private static async Task Fail(Script play)
    {
        await play.Pause(100);
        throw new FormatException();
    }

    private static IEnumerable<string> Errors(RunResult result) => result.Operations
        .Where(row => row.Kind == OperationKind.Scope && !row.Name.StartsWith("Play", StringComparison.Ordinal))
        .Select(row => $"{row.Name} {row.Errors}/{row.Count}");

    private RunResult RunOnce(Func<Script, Task> run) => Run(new Script { OnRun = run }, new LoopingPlan { Iterations = 1 });
}
