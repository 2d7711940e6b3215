using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Swarm.Generators.Tests.Proxies;

public sealed class ProxyGeneratorTests
{
    private const string Group = "public interface IGroupBotModule : IBotModule { Task Leave(); }";

    [TestCase("Task A(); Task<int> B(); ValueTask C(); ValueTask<string?> D(string? text); Task<(int X, string? Y)> E((int, int) pair);")]
    [TestCase("List<string?> Items { get; } int this[int index, in long other] { get; } ref readonly int Level { get; }")]
    [TestCase("Task A(); Task A(int x); Task A(in long x); Task A(long x); Task A<T>(T x); Task B(ref readonly int x);")]
    [TestCase("Task<T?> A<T>(T? x); Task<T?> B<T>(T? x) where T : struct; Task<T?> C<T>(T? x) where T : class?, IComparable<T>, new();")]
    [TestCase("Task<T?> A<T, TOther>(T? x, TOther? y) where T : Exception where TOther : T; Task B<T>(T? x) where T : unmanaged, Enum;")]
    [TestCase("Task A(int x = 1, string y = \"\\n\", DayOfWeek day = DayOfWeek.Friday, params int[] rest); Task B(params List<int> all);")]
    [TestCase("Task A(int a, int b, int c, int d, int e, int f, int g, int h, int i);")]
    [TestCase(
        "Task @event(int @class, int state, int _module, int module); int @int { get; } Task Register(); Task<dynamic> D(dynamic x);")]
    [TestCase("Task A() => Task.CompletedTask; sealed int B() => C(); private int C() => 1; static int D() => 2;")]
    [TestCase("[Obsolete(\"Use B.\")] Task A(); [System.Diagnostics.CodeAnalysis.MaybeNull] string B { get; }")]
    public void A_proxy_compiles_cleanly_for_these_members(string members) =>
        Assert.That(Generate($"public interface IShape : IBotModule {{ {members} }}"), Has.Length.EqualTo(1));

    [TestCase("namespace A.B; public class Outer { internal interface IInner : IBotModule { Task Go(); } }", 1)]
    [TestCase("namespace A { interface IOne : IBotModule; } namespace @event { interface IOne : IBotModule; }", 2)]
    [TestCase("partial interface IOne { Task A(); } partial interface IOne : IBotModule; partial interface IOne : IAsyncDisposable;", 1)]
    [TestCase("interface IStore<T> : IBotModule { Task<T> Get(); } interface IBoth : IStore<int>, IStore<string?>;", 1)]
    [TestCase("interface IOne : IBotModule { Task A(); } interface ITwo : IOne { new Task<int> A(); Task IOne.A() => A(); }", 2)]
    [TestCase("interface IOther : IDisposable { void Go(); }", 0)]
    [TestCase("interface IBroken : IBotModule { void Go(); }", 0)]
    public void Each_module_interface_gets_one_proxy(string source, int proxies) =>
        Assert.That(Generate(source), Has.Length.EqualTo(proxies));

    [TestCase("IGroupBotModule", "Group.Go")]
    [TestCase("IGroupModule", "Group.Go")]
    [TestCase("IChat", "Chat.Go")]
    [TestCase("InventoryModule", "Inventory.Go")]
    [TestCase("IModule", "Module.Go")]
    public void A_scope_is_named_after_its_module_and_method(string module, string scope) =>
        Assert.That(Generate($"interface {module} : IBotModule {{ Task Go(); }}").Single(), Does.Contain($"\"{scope}\""));

    [TestCase("class Unrelated;", IncrementalStepRunReason.Cached)]
    [TestCase("partial interface IGroupBotModule { Task Join(); }", IncrementalStepRunReason.Modified)]
    public void A_proxy_is_written_again_only_when_its_interface_changes(string edit, IncrementalStepRunReason expected)
    {
        var compilation = TestCompiler.Compile(Group.Replace("interface", "partial interface", StringComparison.Ordinal));
        var driver = TestCompiler.Generator().RunGenerators(compilation);

        var result = driver.RunGenerators(compilation.AddSyntaxTrees(CSharpSyntaxTree.ParseText(edit))).GetRunResult().Results.Single();

        var reasons = result.TrackedOutputSteps.SelectMany(steps => steps.Value).SelectMany(step => step.Outputs)
            .Select(output => output.Reason);
        Assert.That(reasons, Is.EqualTo(new[] { expected }));
    }

    private static string[] Generate(string source)
    {
        var driver = TestCompiler.Generator()
            .RunGeneratorsAndUpdateCompilation(TestCompiler.Compile(source), out var output, out var failures);
        Assert.That(
            failures.Concat(output.GetDiagnostics()).Where(diagnostic => diagnostic.Severity >= DiagnosticSeverity.Warning), Is.Empty);
        return [.. driver.GetRunResult().GeneratedTrees.Select(tree => tree.ToString())];
    }
}
