using System.Reflection;
using System.Runtime.InteropServices;
using Google.Protobuf;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Agent.Warming.Compiling;

/// <summary>Tells the user's code from libraries, and both from the runtime's own, which comes compiled. Not thread-safe.</summary>
internal sealed class CodeOrigins
{
    private static readonly string RuntimeFolder = RuntimeEnvironment.GetRuntimeDirectory();

    private static readonly Assembly[] Foundations =
    [
        typeof(ScenarioBase).Assembly, typeof(BotRuntime).Assembly, typeof(BotConnection).Assembly, typeof(BotWire).Assembly,
        typeof(RunPlan).Assembly, typeof(CodeOrigins).Assembly, typeof(IMessage).Assembly, typeof(CallInvoker).Assembly,
    ];

    private readonly Dictionary<Assembly, bool> _isUsers = [];

    /// <summary>Whether it is written against Swarm, or generated from a .proto file.</summary>
    public bool IsUsers(Type type)
    {
        if (!_isUsers.TryGetValue(type.Assembly, out var isUsers))
        {
            _isUsers[type.Assembly] = isUsers = !IsRuntimes(type) && !Foundations.Contains(type.Assembly)
                && Array.Exists(
                    type.Assembly.GetReferencedAssemblies(),
                    name => Array.Exists(Foundations, foundation => foundation.GetName().Name == name.Name));
        }

        return isUsers;
    }

    // A self-contained program has its own code in the runtime's folder too.
    public static bool IsRuntimes(Type type) => type.Assembly == typeof(object).Assembly
        || (type.Assembly.FullName?.StartsWith("System.", StringComparison.Ordinal) == true
            && File.Exists(Path.Combine(RuntimeFolder, type.Module.ScopeName)));

    /// <summary>Whether the runtime cannot have come with its code, as for a task builder's method over a state machine.</summary>
    public static bool HasForeignStruct(Type[] arguments) => Array.Exists(
        arguments, argument => argument.IsValueType && (!IsRuntimes(argument) || HasForeignStruct(argument.GenericTypeArguments)));
}
