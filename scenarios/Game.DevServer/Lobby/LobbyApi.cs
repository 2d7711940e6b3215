using Game.DevServer.Accounts;
using Game.DevServer.Pushes;

namespace Game.DevServer.Lobby;

internal sealed class LobbyApi(IGrainFactory grains, Tokens tokens, Feed<LobbyUpdate> feed) : LobbyService.LobbyServiceBase
{
    private readonly ILobbyGrain _lobby = grains.GetGrain<ILobbyGrain>(0);

    public override Task Subscribe(SubscribeRequest request, IServerStreamWriter<LobbyUpdate> responseStream, ServerCallContext context)
    {
        var player = tokens.Caller(context);
        return feed.Serve(player, responseStream, context, () => _lobby.Enter(player), () => _lobby.Leave(player));
    }

    public override async Task<SendChatResponse> SendChat(SendChatRequest request, ServerCallContext context)
    {
        await _lobby.Chat(tokens.Caller(context), Limits.Text(request.Text, "text"));
        return new();
    }

    public override async Task<ReportGameResponse> ReportGame(ReportGameRequest request, ServerCallContext context)
    {
        await _lobby.ReportGame(tokens.Caller(context), request.Won);
        return new();
    }
}
