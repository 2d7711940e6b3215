using Swarm.Results;

namespace Swarm.Core.Failures;

/// <summary>A property is broken. The first line of the message names only the property, so that all its failures are one group.</summary>
internal sealed class PropertyException(PropertyKind kind, string name, string? detail, Exception? cause = null)
    : Exception($"{kind} \"{name}\" {(kind == PropertyKind.Eventually ? "did not come true" : "is broken")}.\n{detail}", cause)
{
    /// <summary>Whether a failure's cause is the first line of such a message.</summary>
    public static bool IsCause(string text) =>
        text.Split(" \"", 2) is [nameof(PropertyKind.Always) or nameof(PropertyKind.Eventually) or nameof(PropertyKind.Sometimes), _];
}
