using System.ComponentModel;
using System.Diagnostics;
using Swarm.Bots.Hosting;
using Swarm.Bots.Instrumentation;
using Swarm.Bots.Modules;
using Swarm.Bots.Scheduling;

namespace Swarm.CompilerServices;

/// <summary>Schedules and times the calls of one module. For generated code only.</summary>
/// <param name="runtime">The runtime of the module's bot.</param>
[EditorBrowsable(EditorBrowsableState.Never)]
[StackTraceHidden]
public sealed class ModuleProxy(BotRuntime runtime)
{
    private readonly ScopeRecorder _scopes = runtime.Host.Scopes;

    /// <summary>Says how to wrap a module of this interface. A generated module initializer calls it.</summary>
    public static void Register<TInterface>(Func<TInterface, ModuleProxy, TInterface> wrap)
        where TInterface : class => ProxyFactory.Register<TInterface>((module, runtime) => wrap(module, new ModuleProxy(runtime)));

    /// <summary>
    /// Calls <paramref name="body"/> in a scope on the bot's scheduler. The arguments travel as state, so nothing is allocated.
    /// </summary>
    public ValueTask Call<TState>(ModuleMethod method, TState state, Func<TState, ValueTask> body)
    {
        if (!runtime.Host.Scheduler.IsOnExclusive || BotSynchronizationContext.IsCurrent)
        {
            return Schedule(method, state, body);
        }

        var scope = _scopes.Begin(runtime.Context, method.Operation);
        ValueTask result;
        try
        {
            result = runtime.Context.HasEnded ? throw runtime.Ended() : body(state);
        }
        catch (Exception error)
        {
            result = ValueTask.FromException(error);
        }

        scope.Leave();
        return !result.IsCompletedSuccessfully ? Finish(Watch(result, method), scope) : EndAndCheckFairness(scope) ? Yield(result) : result;
    }

    /// <inheritdoc cref="Call{TState}"/>
    public ValueTask<TResult> Call<TState, TResult>(ModuleMethod method, TState state, Func<TState, ValueTask<TResult>> body)
    {
        if (!runtime.Host.Scheduler.IsOnExclusive || BotSynchronizationContext.IsCurrent)
        {
            return Schedule(method, state, body);
        }

        var scope = _scopes.Begin(runtime.Context, method.Operation);
        ValueTask<TResult> result;
        try
        {
            result = runtime.Context.HasEnded ? throw runtime.Ended() : body(state);
        }
        catch (Exception error)
        {
            result = ValueTask.FromException<TResult>(error);
        }

        scope.Leave();
        return !result.IsCompletedSuccessfully ? Finish(Watch(result, method), scope) : EndAndCheckFairness(scope) ? Yield(result) : result;
    }

    private async ValueTask Finish(ValueTask pending, TimedScope scope)
    {
        try
        {
            await pending;
            _scopes.End(scope);
        }
        catch (Exception error)
        {
            _scopes.End(scope, error);
            throw;
        }
    }

    private async ValueTask<TResult> Finish<TResult>(ValueTask<TResult> pending, TimedScope scope)
    {
        try
        {
            var result = await pending;
            _scopes.End(scope);
            return result;
        }
        catch (Exception error)
        {
            _scopes.End(scope, error);
            throw;
        }
    }

    // The yield comes after the call, not before it, so that calls which are started together still begin in order.
    private static async ValueTask Yield(ValueTask done)
    {
        await Task.Yield();
        await done;
    }

    private static async ValueTask<TResult> Yield<TResult>(ValueTask<TResult> done)
    {
        await Task.Yield();
        return await done;
    }

    private ValueTask Watch(ValueTask pending, ModuleMethod method) =>
        runtime.Host.Environment.Options.Strict ? StrictWatch.Watch(pending.AsTask(), runtime.Context, method.Operation) : pending;

    private ValueTask<TResult> Watch<TResult>(ValueTask<TResult> pending, ModuleMethod method) =>
        runtime.Host.Environment.Options.Strict ? StrictWatch.Watch(pending.AsTask(), runtime.Context, method.Operation) : pending;

    private bool EndAndCheckFairness(in TimedScope scope)
    {
        _scopes.End(scope);
        return runtime.Host.Scheduler.ShouldYield(runtime.Host.Inbox);
    }

    // Apart from Call, or its closure would be allocated on the direct path too.
    private ValueTask Schedule<TState>(ModuleMethod method, TState state, Func<TState, ValueTask> body) =>
        new(runtime.Do(() => Call(method, state, body).AsTask()));

    private ValueTask<TResult> Schedule<TState, TResult>(ModuleMethod method, TState state, Func<TState, ValueTask<TResult>> body) =>
        new(runtime.Do(() => Call(method, state, body).AsTask()));
}
