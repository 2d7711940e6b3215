using System.Globalization;

namespace Swarm.Generators.Tests.Analyzers;

public sealed class ModuleInterfaceAnalyzerTests
{
    [TestCase("void Go();", "Return Task")]
    [TestCase("int Level() => 1;", "make it a property")]
    [TestCase("IAsyncEnumerable<int> All();", "it returns IAsyncEnumerable<int>")]
    [TestCase("int Level { get; set; }", "Keep only the getter")]
    [TestCase("ref int Level { get; }", "Keep only the getter")]
    [TestCase("event Action Changed;", "StreamSubscription<T>")]
    [TestCase("Task Get(out int level);", "'level' is gone")]
    [TestCase("Task Send(params ReadOnlySpan<byte> bytes);", "Take an array")]
    [TestCase("Task Send<T>(T value) where T : allows ref struct;", "'value' cannot leave")]
    [TestCase("static abstract Task Go();", "instance member")]
    [TestCase("protected Task Go();", "Make it public")]
    public Task A_member_that_cannot_be_scheduled_is_an_error_that_names_the_cure(string member, string cure) =>
        Expect($"interface IOne : IBotModule {{ {member} }} interface ITwo : IOne;", "SWARM001", cure);

    [Test]
    public Task A_disposable_module_is_told_to_be_asynchronous() =>
        Expect("interface IOne : IBotModule, IDisposable;", "SWARM001", "Derive from IAsyncDisposable");

    [TestCase("class Outer { private interface IOne : IBotModule; }")]
    [TestCase("file interface IOne : IBotModule;")]
    public Task An_interface_that_the_proxy_cannot_see_is_an_error(string source) => Expect(source, "SWARM002", "internal or public");

    [TestCase("IStore<int>", "interface IMyModule : IStore<int>;")]
    [TestCase("Store", "it is a class")]
    public Task Adding_a_module_under_a_type_that_has_no_proxy_is_an_error(string type, string cure) => Expect(
        $$"""
        interface IStore<T> : IBotModule;
        class Store : IStore<int>;
        static class Bot { static object Add(BotRuntime runtime) => runtime.AddModule<{{type}}, Store>(); }
        """,
        "SWARM002",
        cure);

    private static async Task Expect(string source, string id, string cure)
    {
        var diagnostics = await TestCompiler.Analyze(TestCompiler.Compile(source));

        Assert.That(diagnostics.Select(diagnostic => diagnostic.Id), Is.EqualTo(new[] { id }));
        Assert.That(diagnostics[0].GetMessage(CultureInfo.InvariantCulture), Does.Contain(cure));
    }
}
