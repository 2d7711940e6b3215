using System.Collections.Immutable;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;

namespace Swarm.Generators.Analyzers;

/// <summary>An analyzer that looks only at code which runs on a bot's scheduler: scenarios, scripts, bots and modules.</summary>
public abstract class BotCodeAnalyzer : DiagnosticAnalyzer
{
    private readonly OperationKind[] _kinds;

    private protected BotCodeAnalyzer(DiagnosticDescriptor rule, params OperationKind[] kinds)
    {
        SupportedDiagnostics = ImmutableArray.Create(rule);
        _kinds = kinds;
    }

    /// <inheritdoc/>
    public sealed override ImmutableArray<DiagnosticDescriptor> SupportedDiagnostics { get; }

    /// <inheritdoc/>
    public sealed override void Initialize(AnalysisContext context)
    {
        context.ConfigureGeneratedCodeAnalysis(GeneratedCodeAnalysisFlags.None);
        context.EnableConcurrentExecution();
        context.RegisterOperationAction(
            operation =>
            {
                if (BotCode.Contains(operation.Operation, operation.ContainingSymbol))
                {
                    Check(operation);
                }
            },
            _kinds);
    }

    private protected abstract void Check(OperationAnalysisContext context);

    private protected void Report(OperationAnalysisContext context, Location location, params object[] arguments) =>
        context.ReportDiagnostic(Diagnostic.Create(SupportedDiagnostics[0], location, arguments));

    private protected void Report(OperationAnalysisContext context, params object[] arguments) =>
        Report(context, context.Operation.Syntax.GetLocation(), arguments);
}
