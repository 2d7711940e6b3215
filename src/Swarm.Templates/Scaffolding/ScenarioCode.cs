namespace Swarm.Templates.Scaffolding;

/// <summary>Writes the bot, a scenario that shows how it calls each method, and that scenario's test.</summary>
internal static class ScenarioCode
{
    public const string Tests = """
        public sealed class ScenarioTests
        {
            // One iteration. Flags of "run" make it a load test: Test<CallEveryMethod>("--instances", "10", "--duration", "5s").
            [Test]
            public Task Every_method_answers() => Program.App.Test<CallEveryMethod>();
        }
        """;

    public static string Bot(Api api) => $$"""
        // One simulated game client, with a connection of its own and a module for each service.
        public sealed class {{api.Bot}}(BotRuntime runtime, BotConnection connection) : BotClientBase(runtime)
        {
            // Set its Token after a login, and every later call carries it, as "authorization: Bearer TOKEN".
            public BotConnection Connection { get; } = connection;

        {{SourceFile.Block(api.Services.Select(Property))}}
        }
        """;

    public static string Scenario(Api api)
    {
        var variables = new UniqueNames();
        var steps = api.Services.SelectMany(service => service.Methods, (service, method) => Step(service, method, variables));
        return $$"""
            // The requests are empty. Before you aim this at your backend, fill them in, and take out the calls that it must not get.
            // A wait sees only later pushes, so each is armed before the call that causes one.
            [Description("One player calls every method of the API once.")]
            public sealed class CallEveryMethod : ScenarioBase
            {
                public override async Task Run(ISwarmAgent swarm)
                {
            {{SourceFile.Block([SourceFile.Block(steps.Prepend($"var player = Spawn<{api.Bot}>();"))])}}
                }
            }
            """;
    }

    private static string Property(Service service) =>
        $"public I{service.Module} {service.Property} {{ get; }} = runtime.AddModule<I{service.Module}, {service.Module}>();";

    private static string Step(Service service, Method method, UniqueNames variables)
    {
        var module = $"player.{service.Property}";
        if (method.Pushes is null)
        {
            return $"await {module}.{method.Name}({(method.StreamsRequests ? "[new()]" : "new()")});";
        }

        var stream = char.ToLowerInvariant(method.Name[0]) + method.Name[1..];
        var (push, requests) = (variables.Take($"{stream}Push"), variables.Take($"{stream}Requests"));
        var call = !method.StreamsRequests ? $"await {module}.{method.Name}(new());" : $"""
            var {requests} = await {module}.{method.Name}();
            await {requests}.WriteAsync(new());
            await {requests}.CompleteAsync();
            """;
        return $"""
            var {push} = {module}.{method.Pushes}.ListenOnceUntil(_ => true, description: "first").ThrowIfTimeout();
            {call}
            await {push};
            """;
    }
}
