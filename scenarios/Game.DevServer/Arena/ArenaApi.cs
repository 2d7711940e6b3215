using Game.DevServer.Accounts;

namespace Game.DevServer.Arena;

internal sealed class ArenaApi(Tokens tokens, ArenaServer arena) : ArenaService.ArenaServiceBase
{
    public override Task<ArenaTicket> Enter(EnterArenaRequest request, ServerCallContext context)
    {
        tokens.Caller(context);
        return Task.FromResult(arena.IssueTicket());
    }
}
