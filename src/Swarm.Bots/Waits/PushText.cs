using System.Globalization;
using Swarm.Abstractions;

namespace Swarm.Bots.Waits;

/// <summary>Wording that the messages of timed-out waits share.</summary>
internal static class PushText
{
    private const int MaxShownLength = 200;

    public static string Count(long pushes) => pushes == 1 ? "1 push" : string.Create(CultureInfo.InvariantCulture, $"{pushes} pushes");

    public static string Show(IWaitOwner owner, object? push) => BoundedText.Cut(owner.Format(push), MaxShownLength);
}
