using System.Collections.Immutable;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Diagnostics;
using Swarm.Generators.Proxies;

namespace Swarm.Generators.Tests;

/// <summary>Compiles source text against the real Swarm, as a user's project would.</summary>
internal static class TestCompiler
{
    private const string Usings = """
        global using System;
        global using System.Collections.Generic;
        global using System.Linq;
        global using System.Threading;
        global using System.Threading.Tasks;
        global using NUnit.Framework;
        global using Swarm;
        """;

    // One base compilation, so that the references are read once.
    private static readonly CSharpCompilation Empty = CSharpCompilation.Create(
        "Sample",
        [CSharpSyntaxTree.ParseText(Usings)],
        ((string)AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES")).Split(Path.PathSeparator)
            .Where(path => Path.GetFileName(path).Split('.')[0] is "System" or "netstandard" or "Swarm" or "Grpc" or "nunit")
            .Where(path => !Path.GetFileName(path).StartsWith("Swarm.Generators", StringComparison.Ordinal))
            .Select(path => MetadataReference.CreateFromFile(path)),
        new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, nullableContextOptions: NullableContextOptions.Enable));

    private static readonly ImmutableArray<DiagnosticAnalyzer> Analyzers =
    [
        .. typeof(ProxyGenerator).Assembly.GetExportedTypes()
            .Where(type => type.IsSubclassOf(typeof(DiagnosticAnalyzer)) && !type.IsAbstract)
            .Select(type => (DiagnosticAnalyzer)Activator.CreateInstance(type)),
    ];

    public static CSharpCompilation Compile(params string[] sources) =>
        Empty.AddSyntaxTrees(sources.Select(source => CSharpSyntaxTree.ParseText(source)));

    public static GeneratorDriver Generator() => Generator(new ProxyGenerator());

    public static GeneratorDriver Generator(IIncrementalGenerator generator) => CSharpGeneratorDriver.Create(
        [generator.AsSourceGenerator()], driverOptions: new(default, trackIncrementalGeneratorSteps: true));

    /// <summary>What Swarm's analyzers say about source that must compile, in the order of the text.</summary>
    public static async Task<Diagnostic[]> Analyze(Compilation compilation)
    {
        var all = await compilation.WithAnalyzers(Analyzers).GetAllDiagnosticsAsync();
        var ours = all.Where(diagnostic => diagnostic.Id.StartsWith("SWARM", StringComparison.Ordinal)).ToList();
        Assert.That(all.Except(ours).Where(other => other.Severity == DiagnosticSeverity.Error || other.Id == "AD0001"), Is.Empty);
        return [.. ours.OrderBy(diagnostic => diagnostic.Location.SourceSpan.Start)];
    }
}
