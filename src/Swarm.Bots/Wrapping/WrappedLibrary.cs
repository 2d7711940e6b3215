using System.ComponentModel;
using System.Diagnostics;
using Swarm.Bots.Hosting;
using Swarm.Bots.Wrapping;

namespace Swarm.CompilerServices;

/// <summary>The base of the proxies that <see cref="BotRuntime.Wrap"/> returns. For generated code only.</summary>
/// <param name="runtime">The runtime of the library's bot.</param>
[EditorBrowsable(EditorBrowsableState.Never)]
[StackTraceHidden]
public abstract class WrappedLibrary(BotRuntime runtime)
{
    /// <summary>The runtime of the library's bot.</summary>
    protected BotRuntime Runtime { get; } = runtime;

    /// <summary>Says how to wrap a library of this interface. A generated module initializer calls it.</summary>
    protected static void Register<TInterface>(Func<TInterface, BotRuntime, TInterface> wrap)
        where TInterface : class =>
        ProxyFactory.Register<TInterface>((library, runtime) => library is WrappedLibrary ? library : wrap(library, runtime));

    /// <summary>Makes each item of a library's stream a push, which its reader gets once the bot's scheduler has had it.</summary>
    protected IAsyncEnumerable<T> Stream<T>(string name, IAsyncEnumerable<T> items) =>
        new WrappedStream<T>(Runtime.Library, name).Read(items);
}
