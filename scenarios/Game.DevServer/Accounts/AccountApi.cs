namespace Game.DevServer.Accounts;

internal sealed class AccountApi(IGrainFactory grains, Tokens tokens, PlayerIds ids, DevServerOptions options, TimeProvider time)
    : AccountService.AccountServiceBase, IDisposable
{
    private readonly WorkerPool _slowLogin = new("login", workers: 6, queueLength: 500, TimeSpan.FromMilliseconds(20), time);

    public override async Task<Session> Login(LoginRequest request, ServerCallContext context)
    {
        if (options.SlowLogin)
        {
            await _slowLogin.DoJob();
        }

        var player = request.IdentityCase switch
        {
            LoginRequest.IdentityOneofCase.Credentials => await Verify(request.Credentials),
            LoginRequest.IdentityOneofCase.RefreshToken => tokens.Redeem(request.RefreshToken),
            _ => ids.Next(),
        };
        return tokens.Issue(player, request.HasTokenLifetimeMs ? request.TokenLifetimeMs : null);
    }

    public override Task<Session> RenewToken(RenewTokenRequest request, ServerCallContext context) =>
        Task.FromResult(tokens.Issue(tokens.Redeem(request.RefreshToken), request.HasTokenLifetimeMs ? request.TokenLifetimeMs : null));

    public void Dispose() => _slowLogin.Dispose();

    private async Task<long> Verify(Credentials credentials)
    {
        var account = await grains.GetGrain<IAccountGrain>(ids.Known(credentials.Player)).Read();
        return account.PasswordHash == Account.Hash(credentials.Password)
            ? account.Id
            : throw new RefusedException(StatusCode.Unauthenticated, "The password is wrong.");
    }
}
