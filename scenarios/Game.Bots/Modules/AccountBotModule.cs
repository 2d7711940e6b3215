namespace Game.Bots;

public interface IAccountBotModule : IBotModule
{
    PlayerId PlayerId { get; }

    /// <summary>How many access tokens the bot has had.</summary>
    int Tokens { get; }

    /// <summary>
    /// Connects if need be and logs in: as a new guest the first time, and as the same player after that. From then on the bot
    /// renews its token in good time.
    /// </summary>
    /// <param name="tokenLifetime">Asks for tokens that expire sooner than the backend's own.</param>
    Task Login(TimeSpan? tokenLifetime = null);

    /// <summary>Logs in to an account that was made on the web site.</summary>
    Task LoginAs(PlayerId player, string password);
}

internal sealed class AccountBotModule(BotRuntime runtime, BotConnection connection)
    : BotClientModuleBase<AccountService.AccountServiceClient>(runtime), IAccountBotModule
{
    private Session? _session;
    private IDisposable? _renewal;

    public PlayerId PlayerId =>
        _session?.Player ?? throw new InvalidOperationException($"{Runtime.Name} has not logged in. Await Login first.");

    public int Tokens { get; private set; }

    public Task Login(TimeSpan? tokenLifetime = null)
    {
        var request = _session is null ? new LoginRequest() : new LoginRequest { RefreshToken = _session.RefreshToken };
        if (tokenLifetime is { } lifetime)
        {
            request.TokenLifetimeMs = (int)lifetime.TotalMilliseconds;
        }

        return Login(request);
    }

    public Task LoginAs(PlayerId player, string password) =>
        Login(new LoginRequest { Credentials = new() { Player = player, Password = password } });

    private async Task Login(LoginRequest request)
    {
        if (!connection.IsConnected)
        {
            await connection.Connect();
        }

        var session = await Client.LoginAsync(request);
        Use(session);
        _renewal?.Dispose();
        _renewal = Runtime.Every(TimeSpan.FromMilliseconds(session.TokenLifetimeMs / 3.0), RenewToken);
    }

    private async Task RenewToken()
    {
        if (connection.IsConnected && _session is { } session)
        {
            Use(await Client.RenewTokenAsync(new() { RefreshToken = session.RefreshToken, TokenLifetimeMs = session.TokenLifetimeMs }));
        }
    }

    private void Use(Session session)
    {
        _session = session;
        connection.Token = session.AccessToken;
        Tokens++;
    }
}
