using Microsoft.CodeAnalysis;

namespace Swarm.Generators.Proxies;

/// <summary>Writes a proxy for every interface that derives from <c>IBotModule</c>.</summary>
[Generator(LanguageNames.CSharp)]
public sealed class ProxyGenerator : IIncrementalGenerator
{
    /// <inheritdoc/>
    public void Initialize(IncrementalGeneratorInitializationContext context)
    {
        var modules = context.SyntaxProvider
            .CreateSyntaxProvider(static (node, _) => ModuleReader.MayBeModule(node), ModuleReader.Read)
            .Where(static module => module is not null);
        context.RegisterSourceOutput(modules, static (output, module) => output.AddSource(module!.FileName, ProxyEmitter.Emit(module)));
    }
}
