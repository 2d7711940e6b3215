using Swarm.Generators.Proxies;

namespace Swarm.Generators.Wrapping;

/// <summary>All that a library's proxy is written from. Types are fully qualified C#, and no symbol is kept.</summary>
/// <param name="Interface">The library's interface.</param>
/// <param name="Name">What its calls and pushes are named after: <c>MqttClient</c> for <c>IMqttClient</c>.</param>
/// <param name="Members">Its own and its inherited members.</param>
internal sealed record LibraryModel(string Interface, string Name, EquatableArray<LibraryMember> Members);

/// <param name="Interface">The interface that declares it.</param>
/// <param name="Name">Without an <c>@</c>.</param>
/// <param name="Parameters">A method's, an indexer's, or those of an event's handlers.</param>
internal abstract record LibraryMember(string Interface, string Name, EquatableArray<LibraryParameter> Parameters);

/// <summary>A method. Its result is the type that its task or stream carries, if it has one.</summary>
internal sealed record LibraryMethod(
    string Interface,
    string Name,
    EquatableArray<LibraryParameter> Parameters,
    string ReturnType,
    ReturnShape Shape,
    string? Result,
    string TypeParameters,
    string Constraints) : LibraryMember(Interface, Name, Parameters);

/// <summary>A property or an indexer.</summary>
internal sealed record LibraryProperty(
    string Interface, string Name, EquatableArray<LibraryParameter> Parameters, string Type, bool IsByReference, bool CanGet, bool CanSet)
    : LibraryMember(Interface, Name, Parameters);

/// <summary>An event, with the shape of what its handlers return.</summary>
internal sealed record LibraryEvent(
    string Interface, string Name, EquatableArray<LibraryParameter> Parameters, string Type, ReturnShape Shape)
    : LibraryMember(Interface, Name, Parameters);

/// <param name="Name">As the library spells it, by which a story knows a secret.</param>
/// <param name="Declaration">The type, after any modifier.</param>
/// <param name="Modifier">What passing it on needs, such as <c>out </c>, or empty.</param>
/// <param name="Role">What it is to a call.</param>
internal sealed record LibraryParameter(string Name, string Declaration, string Modifier, ParameterRole Role);

internal enum ParameterRole
{
    /// <summary>A part of the request or push, which a story shows.</summary>
    Data,

    /// <summary>A callback, a stream or an event's sender.</summary>
    Plumbing,
    Token,
    OptionalToken,
}

internal enum ReturnShape
{
    /// <summary>Nothing to await.</summary>
    Plain,
    Reference,
    Task,
    ValueTask,
    Stream,
}
