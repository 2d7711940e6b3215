namespace Swarm.Generators.Tests.Analyzers;

public sealed class BotCodeAnalyzerTests
{
    private const string Game = """
        interface IGroupModule : IBotModule
        {
            List<int> Members { get; }
            StreamSubscription<int> Updates { get; }
            Task<int> Join();
        }

        class GroupModule : IGroupModule
        {
            public List<int> Members => [];
            public StreamSubscription<int> Updates => null!;
            public Task<int> Join() => Task.FromResult(1);
        }

        class Player(BotRuntime runtime) : BotClientBase(runtime)
        {
            public IGroupModule Group { get; } = runtime.AddModule<IGroupModule, GroupModule>();
        }

        interface ISdk { event Action<int> Chat; void On(string name, Action<int> handler); }

        class Board { public Task<T> RoundRobinRole<T>(params IEnumerable<T> roles) => null!; }
        """;

    private static readonly (string Id, string Code)[] Mistakes =
    [
        ("SWARM101", "await bot.Group.Join().ConfigureAwait(false);"),
        ("SWARM101", "await Task.Delay(1).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);"),
        ("SWARM102", "await Task.Run(() => bot.Group.Members.Count);"),
        ("SWARM102", "await Task.Run(() => _seen.Add(1));"),
        ("SWARM102", "Parallel.For(0, 9, _ => _count++);"),
        ("SWARM102", "await Task.Run(Touch);"),
        ("SWARM103", "_count = bot.Group.Join().Result;"),
        ("SWARM103", "var a = bot.Group.Join(); await Task.WhenAny(a, Task.Delay(1)); _count = a.Result;"),
        ("SWARM103", "Task<int>[] all = [bot.Group.Join()]; await Task.Delay(1); _count = all.Sum(one => one.Result);"),
        ("SWARM103", "bot.Group.Join().Wait();"),
        ("SWARM103", "bot.Group.Join().GetAwaiter().GetResult();"),
        ("SWARM103", "Task.WaitAll(bot.Group.Join());"),
        ("SWARM103", "Thread.Sleep(1);"),
        ("SWARM103", "await Task.Run(() => bot.Runtime.Do(() => Thread.Sleep(1)));"),
        ("SWARM104", "Assert.That(async () => await bot.Group.Join(), Is.EqualTo(1));"),
        ("SWARM104", "Assert.Multiple(async () => await bot.Group.Join());"),
        ("SWARM104", "Assert.That(() => _count, Is.EqualTo(1).After(100));"),
        ("SWARM105", "bot.Group.Updates.Listen(async _ => await bot.Group.Join());"),
        ("SWARM105", "async void Later() => await bot.Group.Join(); Later();"),
        ("SWARM106", "bot.Group.Join();"),
        ("SWARM106", "bot.Group.Updates.Listen(_ => bot.Group.Join());"),
        ("SWARM106", "var pushed = bot.Group.Updates.ListenOnceUntil(n => n > 0).ThrowIfTimeout();"),
        ("SWARM106", "Assert.ThrowsAsync<FormatException>(() => bot.Group.Join());"),
        ("SWARM107", "await new GroupModule().Join();"),
        ("SWARM107", "await ((GroupModule)bot.Group).Join();"),
        ("SWARM107", "await bot.Runtime.GetService<GroupModule>().Join();"),
        ("SWARM108", "_count = new Random().Next();"),
        ("SWARM108", "_count = Random.Shared.Next();"),
        ("SWARM109", "await new Board().RoundRobinRole(Enumerable.Repeat(1, 1).Union(Enumerable.Repeat(2, 3)));"),
        ("SWARM109", "int[] roles = [.. _seen.Union(_seen)]; await new Board().RoundRobinRole(roles);"),
        ("SWARM110", "await bot.Group.Updates.ListenOnceUntil(n => n > 0);"),
        ("SWARM110", "var pushed = bot.Group.Updates.ListenOnceUntil(n => n > 0); await bot.Group.Join(); await pushed;"),
        ("SWARM110", "var answer = await bot.Group.Updates.ListenOnceUntil(n => n > 0);"),
        ("SWARM110", "await Task.WhenAll(bot.Group.Updates.ListenOnceUntil(n => n > 0), bot.Group.Join());"),
        ("SWARM110", "Task Heard() => bot.Group.Updates.ListenOnceUntil(n => n > 0); await Heard();"),
        ("SWARM111", "try { using (bot.Runtime.Instrumentation.CreateScope()) { await bot.Group.Join(); } } catch (FormatException) { }"),
        ("SWARM111", "try { using var scope = bot.Runtime.Instrumentation.CreateScope(); await bot.Group.Join(); } catch { _count++; }"),
        ("SWARM112", "ISdk sdk = null!; sdk.Chat += n => _seen.Add(n);"),
        ("SWARM112", "ISdk sdk = null!; bot.Runtime.Wrap(sdk); sdk.Chat += _seen.Add;"),
        ("SWARM112", "ISdk sdk = null!; sdk.On(\"chat\", _ => Touch());"),
        ("SWARM113", "try { await bot.Group.Join().WaitAsync(TimeSpan.FromSeconds(1)); } catch (TimeoutException) { }"),
        ("SWARM113", "await Task.WhenAny(bot.Group.Join(), Task.Delay(500));"),
    ];

    private static readonly string[] SoundCode =
    [
        "await Task.Delay(1).ConfigureAwait(ConfigureAwaitOptions.ContinueOnCapturedContext | ConfigureAwaitOptions.SuppressThrowing);",
        "var copy = bot.Group.Members.ToArray(); _count = await Task.Run(() => copy.Sum() + _count);",
        "await Task.Run(async () => { Thread.Sleep(1); await bot.Group.Join().ConfigureAwait(false); });",
        "await Task.Run(() => bot.Runtime.Do(() => _seen.Add(bot.Group.Members.Count)));",
        "var a = bot.Group.Join(); var b = bot.Group.Join(); await Task.WhenAll(a, b); _count = a.Result + b.Result;",
        "Task<int>[] all = [bot.Group.Join()]; await Task.WhenAll(all); _count = all[0].Result + all.Select(one => one.Result).Sum();",
        "List<Task<int>> all = []; await Task.WhenAll(all); foreach (var one in all) { _count = one.Result + all[0].Result; }",
        "List<Task<int>> all = []; _count = all.Where(one => one.IsCompleted).Sum(one => one.Result);",
        "var a = bot.Group.Join(); _count = a.IsCompletedSuccessfully ? a.Result : await a.ContinueWith(done => done.Result);",
        "Assert.That(await bot.Group.Join(), Is.EqualTo(1)); Assert.Multiple(() => Assert.That(_count, Is.Zero));",
        "await Assert.ThatAsync(() => bot.Group.Join(), Is.EqualTo(1)); await Assert.ThrowsAsync<FormatException>(bot.Group.Join);",
        "_ = bot.Group.Join(); var pushed = bot.Group.Updates.ListenOnceUntil(n => n > 0); await pushed.ThrowIfTimeout();",
        "await bot.Group.Join().WaitAsync(TimeSpan.FromSeconds(1)); await Task.WhenAny(bot.Group.Join(), bot.Group.Join());",
        "var a = bot.Group.Join(); await Task.WhenAny(a, Task.Delay(500)); await a;",
        "_count = new Random(7).Next() + bot.Runtime.Random.Next() + Guid.NewGuid().GetHashCode();",
        "_count = _seen.Union(_seen).Count(); await new Board().RoundRobinRole(_seen.Concat(_seen));",
        "if ((await bot.Group.Updates.ListenOnceUntil(n => n > 0)).TimedOut) { _ = await bot.Group.Updates.ListenOnceUntil(n => n > 0); }",
        "var pushed = bot.Group.Updates.ListenOnceUntil(n => n > 0); await Task.WhenAll(pushed); _count = (await pushed).Event.Message;",
        "using (bot.Runtime.Instrumentation.CreateScope()) { try { await bot.Group.Join(); } catch (FormatException) { } }",
        "try { using (bot.Runtime.Instrumentation.CreateScope()) { await bot.Group.Join(); } } catch { _count++; throw; }",
        "try { using var scope = bot.Runtime.Instrumentation.CreateScope(); await scope.Run(bot.Group.Join); } catch { _count++; }",
        "ISdk sdk = null!; sdk.Chat += n => bot.Group.Updates.Publish(n); sdk.On(\"chat\", n => _ = bot.Runtime.Do(() => _seen.Add(n)));",
        "var sdk = bot.Runtime.Wrap<ISdk>(null!); sdk.Chat += _seen.Add;",
    ];

    [TestCaseSource(nameof(Mistakes))]
    public async Task A_mistake_in_a_scenario_is_reported_once((string Id, string Code) mistake) =>
        Assert.That(await Ids(InClass(": ScenarioBase", mistake.Code)), Is.EqualTo(new[] { mistake.Id }));

    [Test]
    public async Task Sound_code_in_a_scenario_raises_no_alarm() => Assert.That(await Ids(InClass(": ScenarioBase", SoundCode)), Is.Empty);

    [Test]
    public async Task Nothing_fires_on_ordinary_code() =>
        Assert.That(await Ids(InClass("", [.. Mistakes.Select(mistake => mistake.Code)])), Is.Empty);

    [TestCase("class Bot(BotRuntime runtime) : BotClientBase(runtime) { async void Go() => await Task.Yield(); }", "SWARM105")]
    [TestCase("class Bot(BotRuntime runtime, GroupModule group) : BotClientBase(runtime) { IGroupModule Group => group; }", "SWARM107")]
    [TestCase("class Dice : GroupModule { readonly Random _random = new(); }", "SWARM108")]
    [TestCase("class Script { Action<BotScript> Body() { Thread.Sleep(1); return script => Thread.Sleep(1); } }", "SWARM103")]
    public async Task Bots_modules_and_the_bodies_of_scripts_are_covered_too(string source, string id) =>
        Assert.That(await Ids(source), Is.EqualTo(new[] { id }));

    private static string InClass(string baseList, params string[] blocks) => $$"""
        abstract class Sample {{baseList}}
        {
            private readonly List<int> _seen = [];
            private int _count;
            private void Touch() => _count++;
            private async Task Play(Player bot) { {{string.Concat(blocks.Select(block => $"{{ {block} }}\n"))}} }
        }
        """;

    private static async Task<IEnumerable<string>> Ids(string source) =>
        (await TestCompiler.Analyze(TestCompiler.Compile(Game, source))).Select(diagnostic => diagnostic.Id);
}
