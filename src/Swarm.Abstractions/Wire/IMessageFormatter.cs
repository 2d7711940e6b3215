namespace Swarm.Abstractions;

/// <summary>Writes a request, reply or push for people to read. The transport registers one that knows protobuf.</summary>
public interface IMessageFormatter
{
    /// <summary>The message as JSON where possible, with tokens and secret fields hidden.</summary>
    string Format(object message);
}
