namespace Swarm.Agent.Timeline;

/// <summary>
/// Spreads one bot's slices over lanes. Slices on a Perfetto track must nest, and those of a bot that does two things at once do not:
/// each goes on the first lane that is free at the time, or whose innermost open slice is a scope that holds all of it.
/// </summary>
internal static class LaneLayout
{
    /// <summary>The events in order of time, outer ones first, each with its lane from 0. Instants are all on lane 0.</summary>
    public static IEnumerable<(TimelineEvent Event, int Lane)> Of(IEnumerable<TimelineEvent> events)
    {
        var lanes = new List<Stack<TimelineEvent>>();
        foreach (var next in events.OrderBy(each => each.Start).ThenByDescending(each => (each.End, each.IsContainer)))
        {
            if (next.End is null)
            {
                yield return (next, 0);
                continue;
            }

            var lane = lanes.FindIndex(open => Fits(open, next));
            if (lane < 0)
            {
                lane = lanes.Count;
                lanes.Add([]);
            }

            lanes[lane].Push(next);
            yield return (next, lane);
        }
    }

    private static bool Fits(Stack<TimelineEvent> open, TimelineEvent next)
    {
        while (open.TryPeek(out var ended) && ended.End <= next.Start)
        {
            open.Pop();
        }

        return !open.TryPeek(out var outer) || (outer.IsContainer && outer.End >= next.End);
    }
}
