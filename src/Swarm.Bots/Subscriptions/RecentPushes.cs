using System.Globalization;
using System.Runtime.CompilerServices;
using Swarm.Bots.Errors;
using Swarm.Bots.Waits;

namespace Swarm.Bots.Subscriptions;

/// <summary>A subscription's last few pushes, kept to explain a wait that timed out.</summary>
internal sealed class RecentPushes<T>
{
    private const int Capacity = 8;
    private const int Shown = 3;

    // Thousands of bots that each held on to their last big pushes would hold gigabytes.
    private const int MaxKeptBytes = 4096;

    private InlineArray8<ObservedEvent<T>> _ring;

    // Oldest first. Pushes are numbered from 1, and an unused slot has 0.
    private IEnumerable<ObservedEvent<T>> Pushes =>
        Enumerable.Range(0, Capacity).Select(slot => _ring[slot]).Where(push => push.Number > 0).OrderBy(push => push.Number);

    public void Add(in ObservedEvent<T> push) => _ring[(int)(push.Number % Capacity)] =
        push.Bytes <= MaxKeptBytes ? push : new ObservedEvent<T>(default!, push.Number, push.Bytes, push.Timestamp);

    /// <summary>What a wait that was armed after push number <paramref name="armedAfter"/> has missed.</summary>
    public MissedPushes FindMissed(long armedAfter, Func<T, bool> predicate) => new(
        Pushes.Where(push => push.Number <= armedAfter && push.Bytes <= MaxKeptBytes && WouldMatch(predicate, push.Message))
            .Select(push => (object?)push.Message)
            .LastOrDefault(),
        [.. Pushes.Where(push => push.Number > armedAfter).Select(push => push.Message).OfType<object>()]);

    /// <summary>The last few pushes after number <paramref name="armedAfter"/>, as text.</summary>
    public string ShowLater(IWaitOwner owner, long armedAfter) =>
        string.Join(", ", Pushes.Where(push => push.Number > armedAfter).TakeLast(Shown).Select(push => Show(owner, push)));

    private static string Show(IWaitOwner owner, ObservedEvent<T> push) => push.Bytes <= MaxKeptBytes
        ? PushText.Show(owner, push.Message)
        : string.Create(CultureInfo.InvariantCulture, $"(a message of {push.Bytes} bytes)");

    private static bool WouldMatch(Func<T, bool> predicate, T message)
    {
        try
        {
            return predicate(message);
        }
        catch (Exception)
        {
            // The predicate was not written for this push, and the timeout is the error to report.
            return false;
        }
    }
}
