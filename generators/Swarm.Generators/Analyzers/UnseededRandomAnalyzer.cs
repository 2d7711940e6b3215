using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;

namespace Swarm.Generators.Analyzers;

/// <summary>Finds random choices that the run's seed does not decide. Unique ids, such as a new <c>Guid</c>, are no choices.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class UnseededRandomAnalyzer()
    : BotCodeAnalyzer(Rules.Unseeded, OperationKind.ObjectCreation, OperationKind.PropertyReference, OperationKind.Invocation)
{
    private protected override void Check(OperationAnalysisContext context)
    {
        var source = context.Operation switch
        {
            IObjectCreationOperation { Arguments.IsEmpty: true } creation when creation.Type.Is("System", "Random") => "new Random()",
            IPropertyReferenceOperation { Property: { Name: "Shared" } shared } when shared.ContainingType.Is("System", "Random") =>
                "Random.Shared",
            IInvocationOperation { TargetMethod: { Name: "GetInt32" or "GetItems" or "Shuffle" } method }
                when method.ContainingType.Is("System.Security.Cryptography", "RandomNumberGenerator") =>
                $"RandomNumberGenerator.{method.Name}",
            _ => null,
        };

        if (source is not null)
        {
            Report(context, source);
        }
    }
}
