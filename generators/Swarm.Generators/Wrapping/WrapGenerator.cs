using Microsoft.CodeAnalysis;

namespace Swarm.Generators.Wrapping;

/// <summary>Writes a proxy for every interface that is given to <c>Runtime.Wrap</c>.</summary>
[Generator(LanguageNames.CSharp)]
public sealed class WrapGenerator : IIncrementalGenerator
{
    /// <inheritdoc/>
    public void Initialize(IncrementalGeneratorInitializationContext context)
    {
        // Numbered, since a generic interface's name cannot be a file's.
        var libraries = context.SyntaxProvider
            .CreateSyntaxProvider(static (node, _) => LibraryReader.MayBeWrap(node), LibraryReader.Read)
            .Collect()
            .SelectMany(static (found, _) => found.OfType<LibraryModel>()
                .GroupBy(static library => library.Interface)
                .OrderBy(static same => same.Key, StringComparer.Ordinal)
                .Select(static (same, number) => (Model: same.First(), Number: number)));
        context.RegisterSourceOutput(
            libraries,
            static (output, library) =>
                output.AddSource($"{library.Model.Name}.{library.Number}.g.cs", LibraryEmitter.Emit(library.Model)));
    }
}
