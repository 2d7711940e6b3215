using System.Net;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using Grpc.Core;
using Swarm.Bots.Instrumentation;

namespace Swarm;

/// <summary>
/// One simulated client or server. A derived class takes a <see cref="BotRuntime"/> and any services in its constructor, and adds its
/// modules with <see cref="BotRuntime.AddModule"/>.
/// </summary>
/// <param name="runtime">The runtime that Swarm made for this bot.</param>
public abstract class BotClientBase(BotRuntime runtime) : IAsyncDisposable
{
    /// <summary>The bot's scheduler, clock and services.</summary>
    public BotRuntime Runtime { get; } = runtime;

    /// <summary>What messages and stories call this bot.</summary>
    public string Name => Runtime.Name;

    /// <summary>The network between this bot and the backend, for injecting faults.</summary>
    public BotNetwork Network => Runtime.Context.GetOrCreateNetwork();

    /// <inheritdoc cref="BotRuntime.WaitUntil"/>
    public Task WaitUntil(
        Func<bool> condition, TimeSpan? timeout = null, [CallerArgumentExpression(nameof(condition))] string description = "") =>
        Runtime.WaitUntil(condition, timeout, description);

    /// <summary>
    /// Declares that this bot's calls may fail with these statuses until the result is disposed. Such a call still throws, but is
    /// no error of the run.
    /// </summary>
    public IDisposable ExpectErrors(params StatusCode[] statuses) => Runtime.Context.ExpectErrors(statuses.Select(ErrorCodes.Of));

    /// <summary>Declares that this bot's HTTP requests may get these statuses until the result is disposed.</summary>
    public IDisposable ExpectErrors(params HttpStatusCode[] statuses) => Runtime.Context.ExpectErrors(statuses.Select(ErrorCodes.Of));

    /// <summary>
    /// Declares that this bot's calls may end with these codes until the result is disposed: those of the error classifier, or for a
    /// client library the name of its exception's type.
    /// </summary>
    public IDisposable ExpectErrors(params string[] codes) => Runtime.Context.ExpectErrors(codes);

    /// <inheritdoc cref="BotRuntime.ExpectSilence"/>
    public IDisposable ExpectSilence() => Runtime.ExpectSilence();

    /// <summary>Disposes the modules, ends subscriptions and jobs, and closes connections. A scenario's bots need no such call.</summary>
    public async ValueTask DisposeAsync()
    {
        GC.SuppressFinalize(this);
        await Runtime.End();
        if (Runtime.Host is { ReportsFailureOnDispose: true, Failure: { } failure })
        {
            ExceptionDispatchInfo.Throw(failure);
        }
    }

    /// <inheritdoc/>
    public override string ToString() => Name;
}
