using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Generators.Wrapping;

namespace Swarm.Generators.Tests.Wrapping;

public sealed class WrapGeneratorTests
{
    private const string Library = """
        delegate ValueTask Moved(in long x, string @class);
        interface IBase<T> : IAsyncDisposable { Task<T?> Get(string key); event EventHandler<T>? Changed; }
        interface ISdk : IBase<int>, IBase<string>
        {
            event Moved Moved;
            event Action Closed;
            event Func<string, int, Task> Said;
            string this[int slot] { get; set; }
            ref int Counter { get; }
            string Runtime { set; }
            Task Stream(System.IO.Stream body, Action<int> progress, CancellationToken? canceller = null);
            ValueTask<T?> Ask<T>(in Guid id, dynamic @event, params T[] items) where T : class;
            int Fill(scoped ref Span<byte> room, out int more);
            IAsyncEnumerable<string?> Watch(CancellationToken token);
            Task Ping() => Task.CompletedTask;
        }
        static class Use
        {
            static void Both(BotRuntime runtime, ISdk sdk) { runtime.Wrap(sdk); runtime?.Wrap<ISdk>(sdk); runtime!.Wrap<IBase<int>>(sdk); }
        }
        """;

    [Test]
    public void Every_shape_of_member_compiles_and_each_interface_gets_one_proxy_which_an_unrelated_edit_leaves_cached()
    {
        var compilation = TestCompiler.Compile(Library);
        var driver = TestCompiler.Generator(new WrapGenerator()).RunGeneratorsAndUpdateCompilation(compilation, out var output, out _);

        Assert.That(output.GetDiagnostics().Where(diagnostic => diagnostic.Severity >= DiagnosticSeverity.Warning), Is.Empty);
        Assert.That(driver.GetRunResult().GeneratedTrees, Has.Length.EqualTo(2));
        var again = driver.RunGenerators(compilation.AddSyntaxTrees(CSharpSyntaxTree.ParseText("class Other;"))).GetRunResult().Results[0];
        Assert.That(
            again.TrackedOutputSteps.SelectMany(steps => steps.Value).SelectMany(step => step.Outputs).Select(step => step.Reason),
            Is.All.EqualTo(IncrementalStepRunReason.Cached));
    }

    [TestCase("class Sdk;", "it is no interface")]
    [TestCase("interface Sdk : IBotModule;", "Use AddModule")]
    [TestCase("file interface Sdk;", "other files cannot see it")]
    [TestCase("interface Sdk { event Func<bool> Asked; }", "'Asked' wants an answer")]
    [TestCase("delegate void Read(ReadOnlySpan<byte> data); interface Sdk { event Read Got; }", "'data' cannot be kept")]
    [TestCase("interface Sdk { Task Send(out int id); }", "'id' cannot be kept")]
    [TestCase("interface Sdk { System.Runtime.CompilerServices.YieldAwaitable Join(); }", "is no Task")]
    public async Task What_cannot_be_wrapped_is_an_error_that_says_what_to_do(string library, string problem)
    {
        var compilation = TestCompiler.Compile($"{library} class Use {{ object Go(BotRuntime runtime) => runtime.Wrap<Sdk>(null!); }}");
        var error = (await TestCompiler.Analyze(compilation)).Single();

        Assert.That((error.Id, error.Severity), Is.EqualTo(("SWARM003", DiagnosticSeverity.Error)));
        Assert.That(error.GetMessage(System.Globalization.CultureInfo.InvariantCulture), Does.Contain(problem));
        Assert.That(TestCompiler.Generator(new WrapGenerator()).RunGenerators(compilation).GetRunResult().GeneratedTrees, Is.Empty);
    }

    [Test]
    public async Task Nakamas_client_and_socket_are_wrapped()
    {
        await using var services = new ServiceCollection().AddSwarmBots().BuildServiceProvider();
        await using var bot = services.SpawnBot<PlainBot>();
        var real = new Nakama.Client("http", "127.0.0.1", 7350, "key");
        var (client, socket) = (bot.Runtime.Wrap<Nakama.IClient>(real), bot.Runtime.Wrap(Nakama.Socket.From(real)));

        Assert.That(new object[] { client, socket }, Is.All.InstanceOf<CompilerServices.WrappedLibrary>());
        Assert.That((client.ServerKey, socket.IsConnected), Is.EqualTo(("key", false)));
    }

    private sealed class PlainBot(BotRuntime runtime) : BotClientBase(runtime);
}
