namespace Swarm.Core.Load;

/// <summary>A shape threw, or gave an answer that no load can follow. The message names the shape, the time and the answer.</summary>
internal sealed class LoadShapeException(string message) : Exception(message);
