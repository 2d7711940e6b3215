namespace Swarm.Templates.Scaffolding;

/// <summary>Writes the example backend's end of one service.</summary>
internal static class StubCode
{
    public static string Of(Service service, SourceFile file) => $$"""
        // Stands in for your {{service.Type.Name}}. It answers every request with an empty message.
        internal sealed class {{service.Stub}} : {{file.NameOf(service.Type)}}.{{service.Type.Name}}Base
        {
        {{SourceFile.Block(service.Methods.Select(method => Handler(method, file.NameOf(method.Request), file.NameOf(method.Reply))))}}
        }
        """;

    private static string Handler(Method method, string request, string reply) => method switch
    {
        { Pushes: null, StreamsRequests: false } => $"""
            public override Task<{reply}> {method.Rpc}({request} request, ServerCallContext context) =>
                Task.FromResult<{reply}>(new());
            """,
        { Pushes: null } => $$"""
            public override async Task<{{reply}}> {{method.Rpc}}(IAsyncStreamReader<{{request}}> requests, ServerCallContext context)
            {
                await requests.ReadAllAsync().CountAsync();
                return new();
            }
            """,
        { StreamsRequests: false } => $"""
            public override Task {method.Rpc}({request} request, IServerStreamWriter<{reply}> replies, ServerCallContext context) =>
                replies.WriteAsync(new());
            """,
        _ => $$"""
            public override async Task {{method.Rpc}}(
                IAsyncStreamReader<{{request}}> requests, IServerStreamWriter<{{reply}}> replies, ServerCallContext context)
            {
                while (await requests.MoveNext())
                {
                    await replies.WriteAsync(new());
                }
            }
            """,
    };
}
