using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;
using Swarm.Generators.Wrapping;

namespace Swarm.Generators.Analyzers;

/// <summary>Finds a handler of a client library that touches a bot's state, on whichever thread the library calls it.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class LibraryHandlerAnalyzer()
    : BotCodeAnalyzer(Rules.HandlerOffScheduler, OperationKind.EventAssignment, OperationKind.Invocation)
{
    private const int MaxMethodsFollowed = 4;

    private protected override void Check(OperationAnalysisContext context)
    {
        foreach (var (name, source, handler) in Handlers(context.Operation))
        {
            if (FindState(handler, source.NamedSymbol(), MaxMethodsFollowed) is { } state && !IsOnGameLoop(context.Operation))
            {
                Report(context, state.Syntax.GetLocation(), BotState.NameOf(state), name);
            }
        }
    }

    // An event's handler, or a callback of a method such as SignalR's On.
    private static IEnumerable<(string Name, IOperation? Source, IOperation Handler)> Handlers(IOperation operation) => operation switch
    {
        IEventAssignmentOperation { Adds: true, EventReference: IEventReferenceOperation raised } adding
            when !BotCode.IsBotType(raised.Event.ContainingType) && !MayBeWrapped(raised.Instance) =>
            [(raised.Event.Name, raised.Instance, adding.HandlerValue)],
        IInvocationOperation { TargetMethod: var method } call when IsRegistration(method) => call.Arguments
            .Where(static argument => argument.Value is IDelegateCreationOperation)
            .Select(argument => (method.Name, (IOperation?)(call.Instance ?? call.Arguments[0].Value), argument.Value)),
        _ => [],
    };

    private static bool IsRegistration(IMethodSymbol method) =>
        method.Name.StartsWith("On", StringComparison.Ordinal) && (method.Name.Length == 2 || char.IsUpper(method.Name[2]))
        && !BotCode.IsBotType(method.ContainingType)
        && method.ContainingNamespace.ToDisplayString().Split('.')[0] is not ("Swarm" or "System");

    private static IOperation? FindState(IOperation handler, ISymbol? library, int depth)
    {
        foreach (var inner in handler.DescendantsAndSelf().Where(inner => BotState.IsTouchedBy(inner) && !ComesBack(inner, handler)))
        {
            var method = (inner as IInvocationOperation)?.TargetMethod ?? (inner as IMethodReferenceOperation)?.Method;
            var state = method is null ? (IsMadeForThreads(inner, library) ? null : inner)
                : depth > 0 && BodyOf(method, inner) is { } body ? FindState(body, library, depth - 1)
                : inner;
            if (state is not null)
            {
                return state;
            }
        }

        return null;
    }

    private static bool ComesBack(IOperation inner, IOperation handler) =>
        BotCode.Receivers(inner).TakeWhile(call => call is null || handler.Syntax.Span.Contains(call.Syntax.Span)).Any(BotCode.ComesBack);

    private static bool IsMadeForThreads(IOperation state, ISymbol? library) => (library is not null && state.Names(library))
        || state.Type?.ContainingNamespace?.ToDisplayString()
            is "System.Collections.Concurrent" or "System.Threading" or "System.Threading.Channels" or "Microsoft.Extensions.Logging";

    private static IOperation? BodyOf(IMethodSymbol method, IOperation user) =>
        method.DeclaringSyntaxReferences.FirstOrDefault(part => part.SyntaxTree == user.Syntax.SyntaxTree) is { } declaration
            ? user.SemanticModel!.GetOperation(declaration.GetSyntax())
            : null;

    // Where a member of another file got its value cannot be seen from here, and a wrong warning costs more than a missing one.
    private static bool MayBeWrapped(IOperation? source) => source is { Type.TypeKind: TypeKind.Interface }
        && (source is IInvocationOperation call ? LibraryRules.IsWrap(call.TargetMethod)
            : source.NamedSymbol() is { } holder
                && (WrapsIn(source).Any(wrap => SymbolEqualityComparer.Default.Equals(HolderOf(wrap), holder))
                    || holder.DeclaringSyntaxReferences.Any(part => part.SyntaxTree != source.Syntax.SyntaxTree)
                    || holder.ContainingType is { TypeKind: TypeKind.Interface } module && module.IsModule()));

    private static IEnumerable<IInvocationOperation> WrapsIn(IOperation near) => near.Syntax.SyntaxTree.GetRoot().DescendantNodes()
        .OfType<InvocationExpressionSyntax>()
        .Where(static call => LibraryReader.MayBeWrap(call.Expression))
        .Select(call => near.SemanticModel!.GetOperation(call))
        .OfType<IInvocationOperation>()
        .Where(static call => LibraryRules.IsWrap(call.TargetMethod));

    private static ISymbol? HolderOf(IOperation value) => value.Parent switch
    {
        IConversionOperation conversion => HolderOf(conversion),
        IAssignmentOperation assignment => assignment.Target.NamedSymbol(),
        IVariableInitializerOperation { Parent: IVariableDeclaratorOperation variable } => variable.Symbol,
        IFieldInitializerOperation field => field.InitializedFields[0],
        IPropertyInitializerOperation property => property.InitializedProperties[0],
        _ => null,
    };

    // An SDK that is polled, or is given the bot's context, raises its events on the scheduler.
    private static bool IsOnGameLoop(IOperation operation) => operation.Syntax.FirstAncestorOrSelf<TypeDeclarationSyntax>() is { } type
        && type.DescendantNodes().OfType<MemberAccessExpressionSyntax>().Any(access =>
            access.Name.Identifier.Text is "Poll" or "SynchronizationContext"
            && operation.SemanticModel!.GetTypeInfo(access.Expression).Type.Is("Swarm", "BotRuntime"));
}
