using System.Reflection;
using System.Runtime.CompilerServices;
using Google.Protobuf;
using Swarm.Bots.Hosting;

namespace Swarm.Agent.Warming.Compiling;

/// <summary>
/// Compiles the code that a scenario can reach, and calls none of it. It follows the user's code all the way, and libraries, Swarm among
/// them, for a few calls: what lies deeper is rehearsed, or handles errors.
/// </summary>
internal sealed class Precompiler
{
    private const int LibraryDepth = 3;

    // The nearest come first, so a very large program loses only the far ends.
    private const int MaxMethods = 3000;

    private const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.DeclaredOnly;

    private readonly CodeOrigins _origins = new();
    private readonly Queue<MethodBase>[] _pendingByDepth = [.. Enumerable.Range(0, LibraryDepth + 1).Select(_ => new Queue<MethodBase>())];
    private readonly HashSet<MethodBase> _compiled = [];
    private readonly HashSet<Type> _made = [];
    private readonly HashSet<MethodInfo> _virtualCalls = [];
    private readonly HashSet<MethodBase> _calledByUser = [];

    /// <param name="types">Classes whose objects will be made, and whose virtual methods will be called.</param>
    /// <param name="methods">Further code that will run.</param>
    /// <returns>The methods that the user's code calls.</returns>
    public static IReadOnlyCollection<MethodBase> Compile(IEnumerable<Type> types, IEnumerable<MethodBase> methods)
    {
        var compiler = new Precompiler();
        types.ToList().ForEach(compiler.Inject);
        methods.ToList().ForEach(method => compiler.Enqueue(method, 0));
        while (compiler._compiled.Count < MaxMethods
            && Array.FindIndex(compiler._pendingByDepth, pending => pending.Count > 0) is var depth and >= 0)
        {
            try
            {
                compiler.Visit(compiler._pendingByDepth[depth].Dequeue(), depth);
            }
            catch (Exception)
            {
                // A method that cannot be loaded may be one that never runs. If it does run, it fails there with a better message.
            }
        }

        return compiler._calledByUser;
    }

    private static Type[] TypeArgumentsOf(MethodBase method) =>
        [.. method.DeclaringType!.GenericTypeArguments, .. method.IsGenericMethod ? method.GetGenericArguments() : []];

    private void Visit(MethodBase method, int depth)
    {
        if (method.IsAbstract || method.ContainsGenericParameters || !_compiled.Add(method))
        {
            return;
        }

        RuntimeHelpers.PrepareMethod(method.MethodHandle, Array.ConvertAll(TypeArgumentsOf(method), argument => argument.TypeHandle));
        if (method.GetCustomAttribute<StateMachineAttribute>()?.StateMachineType is { } machine)
        {
            Make(machine.IsGenericTypeDefinition ? machine.MakeGenericType(TypeArgumentsOf(method)) : machine, depth);
        }

        var isUsers = _origins.IsUsers(method.DeclaringType!);
        foreach (var member in MethodBodies.ReferencesOf(method))
        {
            if (member is MethodBase { DeclaringType.IsArray: false } callee)
            {
                Follow(callee, depth, isUsers);
            }
            else if (member is FieldInfo { IsStatic: true, DeclaringType.TypeInitializer: { } initializer })
            {
                Follow(initializer, depth, isCalledByUser: false);
            }
        }
    }

    private void Follow(MethodBase callee, int depth, bool isCalledByUser)
    {
        var owner = callee.DeclaringType!;
        if (isCalledByUser && _calledByUser.Add(callee))
        {
            // Spawn<TBot> and AddModule<TInterface, TModule> make their objects through dependency injection.
            Array.ForEach(TypeArgumentsOf(callee), Inject);
        }

        var isRuntimes = CodeOrigins.IsRuntimes(owner);
        if (isRuntimes && !CodeOrigins.HasForeignStruct(TypeArgumentsOf(callee)))
        {
            return;
        }

        var isUsers = _origins.IsUsers(owner);
        depth = isUsers ? 0 : isRuntimes ? depth : depth + 1;
        Enqueue(callee, depth);
        if (callee is ConstructorInfo { IsStatic: false } && (isUsers || isRuntimes))
        {
            Make(owner, depth);
        }
        else if (isUsers && callee is MethodInfo { IsVirtual: true, IsFinal: false } call && _virtualCalls.Add(call))
        {
            // The generated proxy of a module, and a service, are made by code that no scenario calls.
            foreach (var type in owner.IsInterface ? _made.Union(owner.Assembly.GetTypes()) : _made)
            {
                Dispatch(call, type);
            }
        }
    }

    private void Inject(Type type)
    {
        if (type is { IsClass: true, IsAbstract: false } && _origins.IsUsers(type))
        {
            Array.ForEach(type.GetConstructors(), constructor => Enqueue(constructor, 0));
            Make(type, 0);
        }
    }

    /// <summary>Notes that objects of a type will exist, so that calls of their virtual methods lead somewhere.</summary>
    private void Make(Type type, int depth)
    {
        if (!_made.Add(type))
        {
            return;
        }

        // The user's own virtual methods are followed where they are called. The callers of the others are out of sight.
        foreach (var method in type.GetMethods(Declared))
        {
            if (method.IsVirtual && method.GetBaseDefinition().DeclaringType is { } origin && origin != typeof(object)
                && (origin == type ? method.IsFinal && !ImplementsUsersInterface(type) : !_origins.IsUsers(origin)))
            {
                Enqueue(method, depth);
            }
        }

        foreach (var call in _virtualCalls)
        {
            Dispatch(call, type);
        }

        BotServices.Prepare(type);
        if (type.IsAssignableTo(typeof(IMessage)))
        {
            // Generated code builds this by reflection, once, and Swarm reads it for the first message of each type.
            type.GetProperty(nameof(IMessage.Descriptor), BindingFlags.Public | BindingFlags.Static)?.GetValue(null);
        }
    }

    private bool ImplementsUsersInterface(Type type) => Array.Exists(type.GetInterfaces(), _origins.IsUsers);

    private void Dispatch(MethodInfo call, Type type)
    {
        if (type.IsInterface || !type.IsAssignableTo(call.DeclaringType))
        {
            return;
        }

        var definition = call.IsGenericMethod ? call.GetGenericMethodDefinition() : call;
        var target = call.DeclaringType!.IsInterface && type.GetInterfaceMap(call.DeclaringType) is var map
            ? map.TargetMethods.ElementAtOrDefault(Array.IndexOf(map.InterfaceMethods, definition))
            : Array.Find(type.GetMethods(Declared), method => method.GetBaseDefinition() == definition.GetBaseDefinition());
        if (target is not null)
        {
            Enqueue(call.IsGenericMethod ? target.MakeGenericMethod(call.GetGenericArguments()) : target, 0);
            Array.ForEach(type.GetConstructors(), constructor => Enqueue(constructor, 0));
        }
    }

    private void Enqueue(MethodBase method, int depth)
    {
        if (depth <= LibraryDepth && !_compiled.Contains(method))
        {
            _pendingByDepth[depth].Enqueue(method);
        }
    }
}
