using System.Runtime.CompilerServices;

namespace Swarm.Bots.Hosting;

/// <summary>Wraps modules and libraries in the proxies that generated code has registered.</summary>
internal static class ProxyFactory
{
    public static void Register<TInterface>(Func<TInterface, BotRuntime, TInterface> wrap) => Registration<TInterface>.Wrap = wrap;

    public static TInterface Create<TInterface>(TInterface module, BotRuntime runtime)
    {
        if (Registration<TInterface>.Wrap is null)
        {
            // Naming a type does not run its assembly's initializer.
            RuntimeHelpers.RunModuleConstructor(typeof(TInterface).Module.ModuleHandle);
        }

        var wrap = Registration<TInterface>.Wrap ?? throw new InvalidOperationException(
            $"No proxy was generated for {typeof(TInterface).Name}. It must be a non-generic interface that derives from IBotModule, "
            + "in a project that references the Swarm.Bots package.");
        return wrap(module, runtime);
    }

    public static TInterface CreateForLibrary<TInterface>(TInterface library, BotRuntime runtime) =>
        Registration<TInterface>.Wrap is { } wrap ? wrap(library, runtime) : throw new InvalidOperationException(
            $"No proxy was generated for {typeof(TInterface).Name}. Name the library's interface in the call, as in "
            + "Runtime.Wrap<ISocket>(socket), in a project that references the Swarm.Bots package.");

    private static class Registration<TInterface>
    {
        public static Func<TInterface, BotRuntime, TInterface>? Wrap { get; set; }
    }
}
