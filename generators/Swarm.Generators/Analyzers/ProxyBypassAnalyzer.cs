using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;

namespace Swarm.Generators.Analyzers;

/// <summary>Finds a module's class being made, cast to or asked for by code that should hold its proxy.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class ProxyBypassAnalyzer() : BotCodeAnalyzer(
    Rules.ProxyBypassed,
    OperationKind.ObjectCreation,
    OperationKind.Conversion,
    OperationKind.Invocation,
    OperationKind.ParameterReference)
{
    private protected override void Check(OperationAnalysisContext context)
    {
        var obtained = context.Operation switch
        {
            IObjectCreationOperation creation => creation.Type,
            IConversionOperation { IsImplicit: false } cast => cast.Type,
            IInvocationOperation { TargetMethod.Name: "GetService" or "GetRequiredService" or "CreateInstance" } call => call.Type,
            IParameterReferenceOperation { Parameter.ContainingSymbol: IMethodSymbol { MethodKind: MethodKind.Constructor } } injected =>
                injected.Type,
            _ => null,
        };

        // A module may build on another's class: its own proxy has scheduled and timed the call already.
        if (obtained is { TypeKind: TypeKind.Class } && obtained.IsModule() && !context.ContainingSymbol.ContainingType.IsModule())
        {
            Report(context, obtained.Name);
        }
    }
}
