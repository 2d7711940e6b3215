namespace Swarm.Templates.Scaffolding;

/// <summary>A gRPC service, with the names of what is written for it.</summary>
/// <param name="Type">The static class that Grpc.Tools makes.</param>
/// <param name="Property">The bot's property.</param>
/// <param name="Module">The module's class. Its interface has an I in front.</param>
/// <param name="Stub">The example backend's class.</param>
/// <param name="Methods">In the order of the file.</param>
internal sealed record Service(ApiType Type, string Property, string Module, string Stub, IReadOnlyList<Method> Methods);

/// <summary>One method of a service.</summary>
/// <param name="Rpc">Its name in the .proto file.</param>
/// <param name="Name">Its name in the module.</param>
/// <param name="Request">What the client sends.</param>
/// <param name="Reply">What the server sends.</param>
/// <param name="StreamsRequests">Whether the client may send many.</param>
/// <param name="Pushes">The module's subscription, if the server may send many.</param>
internal sealed record Method(string Rpc, string Name, ApiType Request, ApiType Reply, bool StreamsRequests, string? Pushes);

/// <summary>A class that protoc makes. The name of a nested one is dotted, and the global namespace is empty.</summary>
internal sealed record ApiType(string Namespace, string Name);
