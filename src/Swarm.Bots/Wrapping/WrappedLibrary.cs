using System.ComponentModel;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using Swarm.Bots.Hosting;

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
    protected async IAsyncEnumerable<T> Stream<T>(
        string name, IAsyncEnumerable<T> items, [EnumeratorCancellation] CancellationToken cancellation = default)
    {
        var pushes = new WrappedEvent<Action>(Runtime, name, static _ => { }, static _ => { }, static _ => static () => { });
        await foreach (var item in items.WithCancellation(cancellation))
        {
            await pushes.RaiseAndWait(item, static _ => Task.CompletedTask);
            yield return item;
        }
    }
}
