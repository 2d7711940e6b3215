using System.Buffers;
using System.Collections.Concurrent;
using Swarm.Abstractions;

namespace Swarm.Transport.Naming;

/// <summary>Names a REST call by its method and route, such as <c>GET /users/{id}</c>.</summary>
internal sealed class RouteNames(IEnumerable<string> templates)
{
    private const int MaxRemembered = 1000;
    private const int MinHexIdLength = 8;
    private const int MinMixedIdLength = 16;
    private static readonly SearchValues<char> HexOrDash = SearchValues.Create("0123456789abcdefABCDEF-");

    private readonly string[][] _templates = [.. templates.Select(template => template.Split('/'))];
    private readonly ConcurrentDictionary<(string Method, string Path), Operation> _known = new();
    private int _remembered;

    public Operation Of(HttpRequestMessage request)
    {
        var name = request.FindMark(HttpRequestExtensions.Key);
        var key = name is null ? (request.Method.Method, Path: request.RequestUri!.AbsolutePath) : (Method: "", Path: name);
        if (_known.TryGetValue(key, out var operation))
        {
            return operation;
        }

        operation = new Operation(OperationKind.Call, name ?? $"{key.Method} {RouteOf(key.Path.Split('/'))}");
        if (_remembered < MaxRemembered && key.Path.Length <= Operation.MaxNameLength && _known.TryAdd(key, operation))
        {
            Interlocked.Increment(ref _remembered);
        }

        return operation;
    }

    private static bool Fits(string[] template, string[] segments) =>
        template.Length == segments.Length && template.Zip(segments).All(pair => pair.First.StartsWith('{') || pair.First == pair.Second);

    private static bool IsId(string segment) => segment.AsSpan().ContainsAnyInRange('0', '9') && (
        !segment.AsSpan().ContainsAnyExceptInRange('0', '9')
        || (segment.Length >= MinHexIdLength && !segment.AsSpan().ContainsAnyExcept(HexOrDash))
        || (segment.Length >= MinMixedIdLength && segment.Count(char.IsAsciiDigit) > 2));

    private string RouteOf(string[] segments) => string.Join(
        '/', Array.Find(_templates, template => Fits(template, segments)) ?? segments.Select(part => IsId(part) ? "{id}" : part));
}
