using Swarm.Abstractions;
using Swarm.Bots.Instrumentation;

namespace Swarm.Core.Failures;

/// <summary>The failed calls and waits of one instance's present step. Thread-safe.</summary>
internal sealed class CallErrors
{
    private const int MaxPending = 16;
    private const int MaxOperations = 16;

    private readonly List<CallError> _pending = [];

    /// <summary>Notes a failed operation.</summary>
    /// <returns>An old error that was pushed out, and which the scenario has evidently caught.</returns>
    public CallError? Observe(BotContext? bot, in Sample sample)
    {
        lock (_pending)
        {
            var name = sample.Operation.Name;
            if (sample.Operation.Kind is OperationKind.Iteration or OperationKind.Scope or OperationKind.Custom)
            {
                if (sample.Error is { } thrown && Find(thrown) is { Operations: { Count: < MaxOperations } path } && !path.Contains(name))
                {
                    path.Add(name);
                }

                return null;
            }

            _pending.Add(new CallError(name, sample.ErrorCode, sample.Error ?? new IOException("The call failed."), bot?.Id));
            if (_pending.Count <= MaxPending)
            {
                return null;
            }

            var oldest = _pending[0];
            _pending.RemoveAt(0);
            return oldest;
        }
    }

    /// <summary>
    /// Ends the step: splits its call errors into the one behind <paramref name="failure"/>, if any, and those that were caught.
    /// </summary>
    public (CallError? Cause, List<CallError> Caught) Take(Exception? failure)
    {
        lock (_pending)
        {
            var cause = failure is null ? null : Find(failure);

            // One dead connection fails its connect and every call on it. That is one failure, not many.
            var caught = _pending.FindAll(other => other != cause && !(other.Code is "Unavailable" && cause?.Code is "Unavailable"));
            foreach (var same in _pending.Except(caught).Where(other => !cause!.Operations.Contains(other.Operation)))
            {
                cause!.Operations.Add(same.Operation);
            }

            _pending.Clear();
            return (cause, caught);
        }
    }

    public bool Contains(Exception error)
    {
        lock (_pending)
        {
            return Find(error) is not null;
        }
    }

    // By code as well as by identity: EnsureSuccessStatusCode makes an exception of its own.
    private CallError? Find(Exception thrown) => _pending.FindLast(call => call.Error == thrown)
        ?? (thrown.InnerException is { } inner ? Find(inner) : null)
        ?? (ErrorCodes.Of(thrown) is { } code ? _pending.FindLast(call => call.Code == code) : null);
}
