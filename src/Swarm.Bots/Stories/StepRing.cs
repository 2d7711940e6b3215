using Swarm.Abstractions;

namespace Swarm.Bots.Stories;

/// <summary>
/// An instance's last steps, numbered in the order added. When it is full, it thins out a flood of pushes and sends before it lets the
/// oldest step go. Not thread-safe.
/// </summary>
internal sealed class StepRing(RecorderLimits limits, TimeProvider time)
{
    private RecordedStep[] _ring = [];
    private long _first;
    private long _count;
    private long _setUpSteps = -1;
    private long _omitted;
    private long _thinAgainAt;
    private bool _wasThinned;

    // Each cursor stands before the oldest step of its sort that still has its message.
    private (long Cursor, int Bytes) _all;
    private (long Cursor, int Bytes) _oneWay;

    public IEnumerable<object?> Parts => [this, _ring];

    /// <summary>Forgets the previous iteration, and keeps <c>SetUp</c> if all of it is still here.</summary>
    public void BeginIteration()
    {
        if (_setUpSteps < 0)
        {
            _setUpSteps = _count;
            return;
        }

        _setUpSteps = _first > 0 ? 0 : _setUpSteps;
        for (var number = Math.Max(_first, _setUpSteps); number < _count; number++)
        {
            DropMessage(ref Slot(number));
            Slot(number).Error = null;
        }

        (_first, _count, _omitted, _thinAgainAt, _wasThinned) = (0, _setUpSteps, 0, 0, false);
        (_all.Cursor, _oneWay.Cursor) = (Math.Min(_all.Cursor, _count), Math.Min(_oneWay.Cursor, _count));
    }

    /// <summary>Adds an empty step with this message, for the caller to fill in.</summary>
    public ref RecordedStep Add(object? message, long bytes, bool isOneWay)
    {
        if (_count - _first == _ring.Length)
        {
            MakeRoom();
        }

        ref var step = ref Slot(_count++);
        step = default;
        (step.Bytes, step.Repeats) = ((int)Math.Min(bytes, int.MaxValue), isOneWay ? 1 : 0);
        if (message is not null && bytes > limits.MessageBytes)
        {
            step.MessageWasDropped = true;
        }
        else if (message is not null)
        {
            step.Message = message;
            _all.Bytes += step.Bytes;
            _oneWay.Bytes += isOneWay ? step.Bytes : 0;
            while (_all.Bytes > limits.TotalBytes)
            {
                DropOldestMessage();
            }
        }

        return ref step;
    }

    /// <summary>Fetches the next steps' slots into the core's cache. It may be called at any time.</summary>
    public void PrefetchNext()
    {
        if (_ring is { Length: > 0 } ring)
        {
            CoreCache.FetchFrom(ref ring[_count & (ring.Length - 1)]);
        }
    }

    /// <summary>The steps, oldest first, and how many before them were let go.</summary>
    public (RecordedStep[] Steps, long Omitted) Copy()
    {
        if (_wasThinned)
        {
            Thin();
        }

        var steps = new RecordedStep[_count - _first];
        for (var i = 0; i < steps.Length; i++)
        {
            steps[i] = Slot(_first + i);
        }

        return (steps, _omitted);
    }

    private void MakeRoom()
    {
        if (_ring.Length < limits.Steps)
        {
            Array.Resize(ref _ring, Math.Max(4, _ring.Length * 2));
            return;
        }

        if (_count >= _thinAgainAt)
        {
            if (IsFlooded() && Thin())
            {
                return;
            }

            // Looking again for every step would make each cost as much as the whole ring.
            _thinAgainAt = _count + (limits.Steps / 16);
        }

        _omitted += Math.Max(1, Slot(_first).Repeats);
        DropMessage(ref Slot(_first++));
    }

    // Calls that each cause a push or two are an ordinary story, and are left whole.
    private bool IsFlooded()
    {
        var (recent, oneWay) = (limits.Steps / 4, 0);
        for (var number = _count - recent; number < _count; number++)
        {
            oneWay += Slot(number).Repeats > 0 ? 1 : 0;
        }

        return oneWay > recent / 2;
    }

    private bool Thin()
    {
        if (!Flood.SumUp(_ring, _first, _count, keptWhole: limits.Steps / 8, time.TimestampFrequency))
        {
            return false;
        }

        var (kept, setUpSteps) = (_first, _setUpSteps);
        for (var number = _first; number < _count; number++)
        {
            ref var step = ref Slot(number);
            if (step.IsSummedUp)
            {
                DropMessage(ref step);
                _setUpSteps -= number < setUpSteps ? 1 : 0;
            }
            else if (kept++ != number)
            {
                Slot(kept - 1) = step;
                step.Message = null;
            }
        }

        (_count, _all.Cursor, _oneWay.Cursor, _wasThinned) = (kept, _first, _first, true);
        return true;
    }

    // A flood gives up its own messages first, so that those of the calls before it stay.
    private void DropOldestMessage()
    {
        var isFlood = _oneWay.Bytes > limits.TotalBytes / 2;
        ref var cursor = ref isFlood ? ref _oneWay.Cursor : ref _all.Cursor;
        cursor = Math.Max(cursor, _first);
        ref var step = ref Slot(cursor++);
        if (!isFlood || step.Repeats > 0)
        {
            DropMessage(ref step);
        }
    }

    private void DropMessage(ref RecordedStep step)
    {
        if (step.Message is not null)
        {
            (step.Message, step.MessageWasDropped) = (null, true);
            _all.Bytes -= step.Bytes;
            _oneWay.Bytes -= step.Repeats != 0 ? step.Bytes : 0;
        }
    }

    private ref RecordedStep Slot(long number) => ref _ring[number & (_ring.Length - 1)];
}
