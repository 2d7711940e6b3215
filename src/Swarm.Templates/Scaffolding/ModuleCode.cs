namespace Swarm.Templates.Scaffolding;

/// <summary>Writes the module of one service: a method for each of its own, and a subscription for each stream of replies.</summary>
internal static class ModuleCode
{
    public static string Of(Service service, SourceFile file)
    {
        var subscriptions = service.Methods.Where(method => method.Pushes is not null)
            .Select(method => $"StreamSubscription<{file.NameOf(method.Reply)}> {method.Pushes} {{ get; }}").ToArray();
        var declared = subscriptions.Concat(service.Methods.Select(method => $"{CommentOn(method)}{Signature(method, file)};"));
        var implemented = subscriptions.Select(subscription => $"public {subscription} = new(runtime);")
            .Concat(service.Methods.Select(method => Implementation(method, Signature(method, file))));
        var streamsNote = subscriptions.Length == 0 ? "" : """

            // Most servers send a stream's headers only with its first push. If yours sends them once the stream stands, take out
            // "waitForHeaders: false": Start then waits for them, and no later call can overtake the subscription.
            """;
        return $$"""
            // What a scenario can do with {{service.Type.Name}}. Swarm times each method, and each call in it.
            public interface I{{service.Module}} : IBotModule
            {
            {{SourceFile.Block(declared)}}
            }

            // Methods, push handlers and the scenario take turns on one scheduler, so state that you add here needs no lock.{{streamsNote}}
            internal sealed class {{service.Module}}(BotRuntime runtime)
                : BotClientModuleBase<{{file.NameOf(service.Type)}}.{{service.Type.Name}}Client>(runtime), I{{service.Module}}
            {
            {{SourceFile.Block(implemented)}}
            }
            """;
    }

    private static string CommentOn(Method method) => method switch
    {
        { Pushes: null } => "",
        { StreamsRequests: false } => $"// Opens the stream, whose messages arrive in {method.Pushes}.\n",
        _ => $"// Opens the stream, and gives the writer of its requests. The server's messages arrive in {method.Pushes}.\n",
    };

    private static string Signature(Method method, SourceFile file)
    {
        var (request, reply) = (file.NameOf(method.Request), file.NameOf(method.Reply));
        return method switch
        {
            { Pushes: null, StreamsRequests: false } => $"Task<{reply}> {method.Name}({request} request)",
            { Pushes: null } => $"Task<{reply}> {method.Name}(IEnumerable<{request}> requests)",
            { StreamsRequests: false } => $"Task {method.Name}({request} request)",
            _ => $"Task<IClientStreamWriter<{request}>> {method.Name}()",
        };
    }

    private static string Implementation(Method method, string signature) => method switch
    {
        { Pushes: null, StreamsRequests: false } => $"""
            public {signature} =>
                Client.{method.Rpc}Async(request).ResponseAsync;
            """,
        { Pushes: null } => $$"""
            public async {{signature}}
            {
                using var call = Client.{{method.Rpc}}();
                foreach (var request in requests)
                {
                    await call.RequestStream.WriteAsync(request);
                }

                await call.RequestStream.CompleteAsync();
                return await call;
            }
            """,
        { StreamsRequests: false } => $"""
            public {signature} =>
                {method.Pushes}.Start(Client.{method.Rpc}(request), waitForHeaders: false);
            """,
        _ => $$"""
            public async {{signature}}
            {
                var call = Client.{{method.Rpc}}();
                await {{method.Pushes}}.Start(call, waitForHeaders: false);
                return call.RequestStream;
            }
            """,
    };
}
