namespace Swarm.Generators.Proxies;

/// <summary>All that a proxy is written from. Types are fully qualified C#; no symbol is kept, so equal models skip the emitter.</summary>
/// <param name="FileName">Unique in the compilation.</param>
/// <param name="Interface">The module's interface.</param>
/// <param name="Name">What its scopes are named after: <c>Group</c> for <c>IGroupBotModule</c>.</param>
/// <param name="Methods">Its own and its inherited methods.</param>
/// <param name="Properties">Its own and its inherited properties and indexers.</param>
internal sealed record ModuleModel(
    string FileName, string Interface, string Name, EquatableArray<MethodModel> Methods, EquatableArray<PropertyModel> Properties);

/// <param name="Interface">The interface that declares the method.</param>
/// <param name="Name">Without an <c>@</c>.</param>
/// <param name="ReturnType">A task or value task.</param>
/// <param name="TaskWrapper">The value task type that carries the result of a method that returns a task; otherwise null.</param>
/// <param name="TypeParameters">With angle brackets, or empty.</param>
/// <param name="Constraints">The clauses that an explicit implementation needs, each after a space.</param>
/// <param name="Parameters">In order.</param>
internal sealed record MethodModel(
    string Interface,
    string Name,
    string ReturnType,
    string? TaskWrapper,
    string TypeParameters,
    string Constraints,
    EquatableArray<ParameterModel> Parameters);

/// <param name="Interface">The interface that declares the property.</param>
/// <param name="Name">Without an <c>@</c>. An indexer has parameters instead.</param>
/// <param name="Type">What the getter returns.</param>
/// <param name="IsByReference">Whether it returns <c>ref readonly</c>.</param>
/// <param name="Parameters">Empty unless it is an indexer.</param>
internal sealed record PropertyModel(
    string Interface, string Name, string Type, bool IsByReference, EquatableArray<ParameterModel> Parameters);

/// <param name="Declaration">The type, after any modifier.</param>
/// <param name="IsByReference">Whether it is <c>in</c> or <c>ref readonly</c>.</param>
internal sealed record ParameterModel(string Declaration, bool IsByReference);
