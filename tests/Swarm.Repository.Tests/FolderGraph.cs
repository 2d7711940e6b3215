using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Swarm.Repository.Tests;

/// <summary>Which folders of a project use which, going by the types and extension methods that their code names.</summary>
internal sealed class FolderGraph
{
    private static readonly MetadataReference[] Runtime =
    [
        .. new[] { "Private.CoreLib", "Runtime", "Collections", "Linq" }.Select(name =>
            MetadataReference.CreateFromFile(Path.Combine(Path.GetDirectoryName(typeof(object).Assembly.Location), $"System.{name}.dll"))),
    ];

    private static readonly SyntaxTree ImplicitUsings = CSharpSyntaxTree.ParseText(
        "global using System; global using System.Collections.Generic; global using System.Linq; global using System.Threading.Tasks;");

    private readonly SortedDictionary<(string From, string To), SortedSet<string>> _uses = [];

    /// <param name="files">Each file's path and text.</param>
    public FolderGraph(IEnumerable<(string Path, string Text)> files)
    {
        var trees = files.Select(file => CSharpSyntaxTree.ParseText(file.Text, path: file.Path)).ToList();
        var compilation = CSharpCompilation.Create("Project", [ImplicitUsings, .. trees], Runtime);
        var homes = trees.SelectMany(tree => NamesIn(tree).Select(name => (Name: name, Folder: FolderOf(tree))))
            .ToLookup(home => home.Name, home => home.Folder);
        foreach (var tree in trees)
        {
            var (model, folder) = (compilation.GetSemanticModel(tree), FolderOf(tree));

            // Binding is slow, so only names that another folder declares are bound, and each only until one use is found.
            foreach (var same in tree.GetRoot().DescendantNodes().OfType<SimpleNameSyntax>().GroupBy(name => name.Identifier.Text)
                .Where(same => homes[same.Key].Any(home => home != folder)))
            {
                var used = same.Select(name => HomeOf(model.GetSymbolInfo(name)))
                    .FirstOrDefault(home => home is not null && home != folder);
                if (used is not null)
                {
                    _uses.TryAdd((folder, used), []);
                    _uses[(folder, used)].Add($"{Path.GetFileNameWithoutExtension(tree.FilePath)}>{same.Key}");
                }
            }
        }
    }

    /// <summary>Each use that lies on a cycle, with the files and names that make it.</summary>
    public IEnumerable<string> Cycles() => _uses
        .Where(use => Reaches(use.Key.To, use.Key.From, []))
        .Select(use => $"{use.Key.From} uses {use.Key.To}: {string.Join(", ", use.Value)}");

    private static string FolderOf(SyntaxTree tree) => Path.GetDirectoryName(tree.FilePath);

    private static string HomeOf(SymbolInfo bound) =>
        (bound.Symbol ?? bound.CandidateSymbols.FirstOrDefault()) is (INamedTypeSymbol or IMethodSymbol { IsExtensionMethod: true })
            and { Locations: [{ SourceTree: { } home }, ..] } ? FolderOf(home) : null;

    private static IEnumerable<string> NamesIn(SyntaxTree tree) => tree.GetRoot().DescendantNodes().Select(node => node switch
    {
        BaseTypeDeclarationSyntax type => type.Identifier.Text,
        DelegateDeclarationSyntax type => type.Identifier.Text,
        MethodDeclarationSyntax { ParameterList.Parameters: [var first, ..] } method when first.Modifiers.Any(SyntaxKind.ThisKeyword) =>
            method.Identifier.Text,
        _ => null,
    }).OfType<string>();

    private bool Reaches(string from, string to, HashSet<string> seen) =>
        from == to || (seen.Add(from) && _uses.Keys.Any(use => use.From == from && Reaches(use.To, to, seen)));
}
