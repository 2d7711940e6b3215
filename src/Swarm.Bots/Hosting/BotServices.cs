using System.Collections.Concurrent;
using System.Runtime.ExceptionServices;
using Grpc.Core;
using Microsoft.Extensions.DependencyInjection;

namespace Swarm.Bots.Hosting;

/// <summary>Builds one bot and its modules: the bot's scope, with its runtime, modules and gRPC clients in front.</summary>
internal sealed class BotServices(BotRuntime runtime, AsyncServiceScope scope) : IServiceProvider
{
    private static readonly ConcurrentDictionary<Type, ObjectFactory> Factories = new();

    private readonly List<(Type? Interface, object? Proxy, object Module)> _modules = [];

    /// <summary>Compiles the factory of a bot, module or gRPC client ahead of its first use. It makes no object.</summary>
    public static void Prepare(Type type)
    {
        if (type.IsSubclassOf(typeof(BotClientBase)) || type.IsAssignableTo(typeof(IBotModule)) || type.IsSubclassOf(typeof(ClientBase)))
        {
            FactoryOf(type);
        }
    }

    public T Create<T>() => (T)FactoryOf(typeof(T))(this, null);

    public TInterface AddModule<TInterface, TModule>()
        where TInterface : class, IBotModule
        where TModule : class, TInterface
    {
        if (FindModule(typeof(TInterface)) is not null)
        {
            throw new InvalidOperationException($"{runtime.Name} already has a module {typeof(TInterface).Name}. Add each module once.");
        }

        var module = Create<TModule>();
        var proxy = ProxyFactory.Create<TInterface>(module, runtime);
        _modules.Add((typeof(TInterface), proxy, module));
        return proxy;
    }

    /// <summary>Disposes <paramref name="owned"/> with the modules, in its place among them.</summary>
    public void Own(object owned) => _modules.Add((null, null, owned));

    public object? GetService(Type serviceType)
    {
        if (serviceType == typeof(BotRuntime))
        {
            return runtime;
        }

        if (serviceType.IsAssignableTo(typeof(IBotModule)))
        {
            return FindModule(serviceType) ?? throw new InvalidOperationException(
                $"{runtime.Name} has no module {serviceType.Name} yet. Add it with AddModule above the modules that need it.");
        }

        return scope.ServiceProvider.GetService(serviceType)
            ?? (serviceType.IsSubclassOf(typeof(ClientBase)) ? CreateClient(serviceType) : null);
    }

    /// <summary>Disposes every module, last added first, and then throws the first error if there was one.</summary>
    public async ValueTask DisposeModules()
    {
        ExceptionDispatchInfo? failure = null;
        for (var i = _modules.Count - 1; i >= 0; i--)
        {
            try
            {
                if (_modules[i].Module is IAsyncDisposable module)
                {
                    await module.DisposeAsync();
                }
                else
                {
                    (_modules[i].Module as IDisposable)?.Dispose();
                }
            }
            catch (Exception error)
            {
                failure ??= ExceptionDispatchInfo.Capture(error);
            }
        }

        failure?.Throw();
    }

    public ValueTask DisposeScope() => scope.DisposeAsync();

    private static ObjectFactory FactoryOf(Type type) => Factories.GetOrAdd(
        type, static type => ActivatorUtilities.CreateFactory(type, type.IsSubclassOf(typeof(ClientBase)) ? [typeof(CallInvoker)] : []));

    private object? FindModule(Type type) => _modules.Find(module => module.Interface == type).Proxy;

    private object CreateClient(Type type)
    {
        var invoker = scope.ServiceProvider.GetService<CallInvoker>() ?? throw new InvalidOperationException(
            $"{type.Name} needs a connection, and no transport is registered. Call services.AddSwarmTransport(...).");
        return FactoryOf(type)(this, [invoker]);
    }
}
