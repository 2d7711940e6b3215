using System.ComponentModel;
using Swarm.Abstractions;

namespace Swarm.CompilerServices;

/// <summary>The name that a module method is timed under. For generated code only.</summary>
/// <param name="name">Such as <c>Group.SendGroupInvite</c>.</param>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed class ModuleMethod(string name)
{
    internal Operation Operation { get; } = new(OperationKind.Scope, name);
}
