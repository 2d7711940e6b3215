using System.Collections.Immutable;
using Swarm.Core.Failures;
using Swarm.Results;

namespace Swarm.Core.Exploring;

/// <summary>Checks one instance's properties, on its exclusive scheduler.</summary>
internal sealed class InstanceProperties(IExploringAgent instance, Coverage coverage, Direction? direction)
{
    private const int MaxProperties = 200;

    // State can change with a reply or a timer too, which prompts no check.
    private static readonly TimeSpan Poll = TimeSpan.FromMilliseconds(25);

    private Property[] _all = [];
    private TaskCompletionSource? _pushed;
    private bool _isBroken;

    /// <summary>How many pushes have come.</summary>
    public long Pushes { get; private set; }

    /// <summary>Hears the name of a <c>Sometimes</c> that the present step has just reached.</summary>
    public Action<string>? Reached { get; set; }

    public void Declare(Property property)
    {
        if (_all.Length == MaxProperties)
        {
            throw new InvalidOperationException($"An instance can have {MaxProperties} properties. Declare each outside any loop.");
        }

        property.OutlivesIteration = instance.Iteration < 0;
        ImmutableInterlocked.Update(ref _all, static (all, added) => [.. all, added], property);
    }

    public void OnPush()
    {
        Pushes++;
        _pushed?.TrySetResult();
        try
        {
            Check();
        }
        catch (PropertyException broken)
        {
            instance.Observer.OnFailed(null, broken);
        }
    }

    /// <exception cref="PropertyException">An <c>Always</c> is broken.</exception>
    public void Check()
    {
        foreach (var property in _isBroken ? [] : _all)
        {
            if (property.Kind == PropertyKind.Always)
            {
                Count(property, Holds(property));
            }
            else if (property.Kind == PropertyKind.Sometimes)
            {
                Look(property);
            }
        }
    }

    /// <summary>Waits for each <c>Eventually</c> to come true.</summary>
    public async Task Settle()
    {
        var began = instance.Time.GetTimestamp();
        foreach (var property in _all)
        {
            if (property.Kind != PropertyKind.Eventually || _isBroken)
            {
                continue;
            }

            var within = property.Within ?? instance.WaitTimeout;
            var holds = Holds(property)
                || await Until(() => Holds(property), () => direction?.Patience?.For(property.Name, within) ?? within);
            if (!holds)
            {
                direction?.Patience?.NoteFailed(property.Name);
            }

            Count(property, holds);
        }

        direction?.Patience?.NoteSettled(instance.Time.GetElapsedTime(began));
    }

    /// <summary>What is due when <c>Run</c> has returned.</summary>
    public async Task Conclude()
    {
        await Settle();
        Array.ForEach(Array.FindAll(_all, static property => property.Kind == PropertyKind.Sometimes), Look);
    }

    /// <summary>Says whether the condition came true within the limit, which may change meanwhile.</summary>
    public async Task<bool> Until(Func<bool> condition, Func<TimeSpan> limit)
    {
        for (var waited = TimeSpan.Zero; !condition();)
        {
            if (limit() is var longest && waited >= longest && longest != Timeout.InfiniteTimeSpan)
            {
                return false;
            }

            var began = instance.Time.GetTimestamp();
            _pushed = new(TaskCreationOptions.RunContinuationsAsynchronously);
            await Task.WhenAny(_pushed.Task, Task.Delay(Poll, instance.Time));
            instance.Cancellation.ThrowIfCancellationRequested();

            // Time in which this process could not run is not the backend's: the push may be waiting to be read.
            waited += TimeSpan.FromTicks(Math.Min(instance.Time.GetElapsedTime(began).Ticks, 2 * Poll.Ticks));
        }

        return true;
    }

    /// <summary>Hands on the step's counts, and forgets the properties that end with it.</summary>
    public void EndStep()
    {
        foreach (var property in _all)
        {
            // A script is not meant to get anywhere else than it does.
            if (property.Kind != PropertyKind.Sometimes || direction is not { Guide: null })
            {
                coverage.Add(instance.Scenario, property);
            }

            (property.Checks, property.Held) = (0, 0);
        }

        _all = Array.FindAll(_all, static property => property.OutlivesIteration);
        (_isBroken, Reached) = (false, null);
    }

    public void Clear() => _all = [];

    private void Look(Property sometimes)
    {
        sometimes.Checks = 1;
        if (sometimes.Held == 0 && Holds(sometimes))
        {
            sometimes.Held = 1;
            Reached?.Invoke(sometimes.Name);
        }
    }

    private void Count(Property property, bool holds)
    {
        property.Checks++;
        property.Held += holds ? 1 : throw Break(property, cause: null);
    }

    private bool Holds(Property property)
    {
        try
        {
            return property.Condition();
        }
        catch (Exception error)
        {
            property.Checks++;
            throw Break(property, error);
        }
    }

    private PropertyException Break(Property property, Exception? cause)
    {
        _isBroken = true;
        try
        {
            var detail = cause is null ? property.Explain?.Invoke() : $"Its condition threw {cause.GetType().Name}: {cause.Message}";
            return new PropertyException(property.Kind, property.Name, detail, cause);
        }
        catch (Exception error)
        {
            return new PropertyException(property.Kind, property.Name, $"Its explanation threw {error.GetType().Name}: {error.Message}");
        }
    }
}
