namespace Swarm.Transport.Naming;

/// <summary>
/// What Swarm notes in a request's options. A mere look at the options allocates them and their dictionary, and most runs mark no request.
/// </summary>
internal static class RequestMarks
{
    private static volatile bool _areInUse;

    public static void Mark<T>(this HttpRequestMessage request, HttpRequestOptionsKey<T> key, T value)
    {
        _areInUse = true;
        request.Options.Set(key, value);
    }

    public static T? FindMark<T>(this HttpRequestMessage request, HttpRequestOptionsKey<T> key)
        where T : class => _areInUse && request.Options.TryGetValue(key, out var value) ? value : null;
}
