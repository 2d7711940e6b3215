using CsCheck;
using Swarm.Agent.Timeline;

namespace Swarm.Agent.Tests.Timeline;

public sealed class LaneLayoutTests
{
    [Test]
    public void A_call_is_drawn_inside_its_scope_but_never_inside_another_call() => Assert.That(
        LaneLayout.Of([Slice(1, 8, false), Slice(2, 5, false), Slice(0, 9, true), Slice(9, 12, false)])
            .Select(placed => (placed.Event.Start, placed.Lane)),
        Is.EqualTo([(0L, 0), (1L, 0), (2L, 1), (9L, 0)]));

    [Test]
    public void Every_slice_is_kept_and_those_of_a_lane_nest() =>
        Gen.Select(Gen.Int[0, 30], Gen.Int[0, 15], Gen.Bool, (start, length, isScope) => Slice(start, start + length, isScope))
            .Array[0, 30].Holds(
            slices =>
            {
                var placed = LaneLayout.Of(slices).ToList();
                return placed.Count == slices.Length && placed.TrueForAll(a => !placed.Exists(b =>
                    a.Lane == b.Lane && a.Event.Start < b.Event.Start && b.Event.Start < a.Event.End && a.Event.End < b.Event.End));
            });

    private static TimelineEvent Slice(long start, long end, bool isScope) =>
        new("Play#0", "host", "call", "", start, end) { IsContainer = isScope };
}
