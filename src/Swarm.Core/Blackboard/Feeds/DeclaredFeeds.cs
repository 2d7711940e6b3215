using System.Reflection;

namespace Swarm.Core.Blackboard;

/// <summary>The feeds that a scenario keeps in its fields and properties, which can be read before any load.</summary>
internal static class DeclaredFeeds
{
    private const BindingFlags Members =
        BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    public static bool AreIn(Type scenario) => GettersOf(scenario).Any();

    public static IEnumerable<IFeed> Of(object scenario) =>
        GettersOf(scenario.GetType()).SelectMany(get => FeedsIn(get(scenario))).Distinct();

    /// <summary>Reads them all, so that their rows are at hand, and says what is wrong with them.</summary>
    public static List<string> Read(object scenario) => [.. Of(scenario).Select(ProblemWith).OfType<string>()];

    private static IEnumerable<Func<object, object?>> GettersOf(Type? type) => type is null ? [] :
    [
        .. type.GetFields(Members).Where(field => HoldsFeeds(field.FieldType)).Select(field => (Func<object, object?>)field.GetValue),
        .. type.GetProperties(Members)
            .Where(property => HoldsFeeds(property.PropertyType) && property.CanRead && property.GetIndexParameters() is [])
            .Select(property => (Func<object, object?>)property.GetValue),
        .. GettersOf(type.BaseType),
    ];

    private static bool HoldsFeeds(Type type) => type.IsAssignableTo(typeof(IFeed)) || type.IsAssignableTo(typeof(IEnumerable<IFeed>));

    private static IEnumerable<IFeed> FeedsIn(object? value) => value is IFeed feed ? [feed] : (value as IEnumerable<IFeed>) ?? [];

    private static string? ProblemWith(IFeed feed)
    {
        try
        {
            FeedCache.RowsOf(feed).GetAwaiter().GetResult();
            return null;
        }
        catch (FeedException error)
        {
            return error.Message;
        }
    }
}
