using System.Runtime.CompilerServices;

namespace Swarm.Bots.Hosting;

/// <summary>Wraps modules in the proxies that generated code has registered.</summary>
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

    private static class Registration<TInterface>
    {
        public static Func<TInterface, BotRuntime, TInterface>? Wrap { get; set; }
    }
}
