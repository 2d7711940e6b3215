namespace Game.DevServer.Accounts;

internal interface IAccountGrain : IGrainWithIntegerKey
{
    Task<Account> Read();

    Task<Account> Save(Account account);

    Task<Account> SetMotto(string motto);
}

/// <summary>One account, and the cache in front of its row in the store.</summary>
internal sealed class AccountGrain(AccountStore store, DevServerOptions options) : Grain, IAccountGrain
{
    private Account? _cached;

    public async Task<Account> Read() => _cached ?? Cache(await store.Load(this.GetPrimaryKeyLong()));

    public async Task<Account> Save(Account account)
    {
        await store.Save(account);
        return Cache(account);
    }

    public async Task<Account> SetMotto(string motto) => await Save(await Read() with { Motto = motto });

    private Account Cache(Account account)
    {
        _cached = options.UncachedStore ? null : account;
        return account;
    }
}
