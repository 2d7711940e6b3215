using System.Collections.Concurrent;
using Google.Protobuf;

namespace Swarm.Agent.Tests.Telemetry;

/// <summary>
/// A collector for OTLP over HTTP. The field numbers are those of the protocol's <c>.proto</c> files, which no package ships.
/// </summary>
internal sealed class OtlpReceiver : IDisposable
{
    private readonly ConcurrentQueue<(string Path, Message Body)> _requests = [];
    private readonly WebServer _server;

    public OtlpReceiver() => _server = new WebServer(async context =>
        _requests.Enqueue((context.Request.Path, new Message(await ByteString.FromStreamAsync(context.Request.Body)))));

    public (string, string)[] Variables =>
    [
        ("OTEL_EXPORTER_OTLP_ENDPOINT", _server.Url),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf"),
        ("OTEL_EXPORTER_OTLP_TIMEOUT", "60000"),
        ("OTEL_BSP_SCHEDULE_DELAY", "100"),
    ];

    public List<Span> Spans => [.. Items("/v1/traces").Select(span =>
        new Span(span.Service, span.Item.Hex(1), span.Item.Hex(2), span.Item.Hex(4), span.Item.Text(5), span.Item.Attributes(9)))];

    /// <summary>The name of each counter, with each point's attributes.</summary>
    public IEnumerable<(string Name, Dictionary<string, string> Attributes)> Counters => Items("/v1/metrics").SelectMany(metric =>
        metric.Item[7].SelectMany(sum => sum[1]).Select(point => (metric.Item.Text(1), point.Attributes(7))));

    public IEnumerable<string> Logs => Items("/v1/logs").Select(record => record.Item[5].Single().Text(1));

    public void Dispose() => _server.Dispose();

    // All three signals nest alike: resources, then scopes, then items.
    private IEnumerable<(string Service, Message Item)> Items(string path) =>
        from request in _requests
        where request.Path == path
        from resource in request.Body[1]
        from scope in resource[2]
        from item in scope[2]
        select (resource[1].Single().Attributes(1)["service.name"], item);

    internal sealed record Span(string Service, string Trace, string Id, string Parent, string Name, Dictionary<string, string> Attributes);

    private sealed record Message(ByteString Bytes)
    {
        public IEnumerable<Message> this[int field] => Fields(field);

        public string Text(int field) => this[field].SingleOrDefault()?.Bytes.ToStringUtf8() ?? "";

        public string Hex(int field) => Convert.ToHexStringLower(this[field].SingleOrDefault()?.Bytes.ToByteArray() ?? []);

        public Dictionary<string, string> Attributes(int field) =>
            this[field].DistinctBy(pair => pair.Text(1)).ToDictionary(pair => pair.Text(1), pair => pair[2].SingleOrDefault()?.Text(1));

        private IEnumerable<Message> Fields(int field)
        {
            var input = Bytes.CreateCodedInput();
            while (input.ReadTag() is not 0 and var tag)
            {
                if (tag == WireFormat.MakeTag(field, WireFormat.WireType.LengthDelimited))
                {
                    yield return new Message(input.ReadBytes());
                }
                else
                {
                    input.SkipLastField();
                }
            }
        }
    }
}
