using System.ComponentModel;
using Swarm.Abstractions;
using Swarm.Bots.Instrumentation;
using Swarm.Bots.Libraries;
using Swarm.Bots.Waits;

namespace Swarm.CompilerServices;

/// <summary>One event of a wrapped library, whose handlers run on the bot's scheduler. For generated code only.</summary>
/// <remarks>It listens to the library only while it has handlers, since some libraries do more work for an event that is heard.</remarks>
/// <typeparam name="THandler">The event's type.</typeparam>
/// <param name="runtime">The runtime of the library's bot.</param>
/// <param name="name">The name of its pushes.</param>
/// <param name="add">Adds a handler to the library's event.</param>
/// <param name="remove">Removes one.</param>
/// <param name="createListener">Makes the handler that hands the library's event to this one.</param>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed class WrappedEvent<THandler>(
    BotRuntime runtime, string name, Action<THandler> add, Action<THandler> remove, Func<WrappedEvent<THandler>, THandler> createListener)
    where THandler : Delegate
{
    private readonly Lock _gate = new();
    private THandler? _listener;
    private THandler? _handlers;

    private BotRuntime Runtime => runtime;

    private Operation Operation => field ??= OperationNames.Pushes.Get(name);

    /// <summary>Adds a handler, from any thread.</summary>
    public void Add(THandler? handler) => Change(handler, Delegate.Combine);

    /// <summary>Removes a handler, from any thread.</summary>
    public void Remove(THandler? handler) => Change(handler, Delegate.Remove);

    /// <summary>Hands over an event whose handlers return nothing.</summary>
    public void Raise(object? message, Action<THandler> invoke) => runtime.Library.Pushes.Take(new Raised(this, message, handler =>
    {
        invoke(handler);
        return Task.CompletedTask;
    }));

    /// <summary>Hands over an event whose handlers the library waits for, as one that acknowledges a message after them does.</summary>
    public Task RaiseAndWait(object? message, Func<THandler, Task> invoke)
    {
        // A library that waited for each push's latency in turn would fall further behind with each.
        var (pushes, handled) = (runtime.Library.Pushes, new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously));
        return pushes.Take(new Raised(this, message, invoke) { Handled = handled })
            ? Task.WhenAny(handled.Task, pushes.Ended)
            : Task.CompletedTask;
    }

    private void Change(THandler? handler, Func<Delegate?, Delegate?, Delegate?> change)
    {
        lock (_gate)
        {
            var wasHeard = _handlers is not null;
            _handlers = (THandler?)change(_handlers, handler);
            if (wasHeard != _handlers is not null)
            {
                (wasHeard ? remove : add)(_listener ??= createListener(this));
            }
        }
    }

    private sealed class Raised(WrappedEvent<THandler> source, object? message, Func<THandler, Task> invoke)
        : LibraryPush(source.Runtime.Library.Pushes, source.Operation, bytes: 0)
    {
        public override object? Message => message;

        public TaskCompletionSource? Handled { get; init; }

        public override void Raise()
        {
            _ = RunHandlers();
            StateWait.CheckAll(source.Runtime, message, ArrivedAt);
        }

        private async Task RunHandlers()
        {
            var bot = source.Runtime.Context;
            foreach (var handler in Delegate.EnumerateInvocationList(source._handlers))
            {
                try
                {
                    await Start(handler);
                }
                catch (Exception error)
                {
                    if (!bot.HasEnded)
                    {
                        bot.Observer.OnFailed(bot, new BotFailedException($"{bot.Name}'s handler of {Operation.Name} threw", error));
                    }
                }
            }

            Handled?.SetResult();
        }

        private Task Start(THandler handler)
        {
            var pushes = source.Runtime.Library.Pushes;
            pushes.Raising = this;
            try
            {
                return invoke(handler);
            }
            finally
            {
                pushes.Raising = null;
                pushes.RaiseForwarded();
            }
        }
    }
}
