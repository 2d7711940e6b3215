using System.Collections.Concurrent;

namespace Game.DevServer.Accounts;

/// <summary>The database: 8 connections, and a fixed time for each query. It keeps the newest accounts only.</summary>
internal sealed class AccountStore(DevServerOptions options, TimeProvider time) : IDisposable
{
    private readonly WorkerPool _connections =
        new("store", 8, options.UncachedStore ? 100 : 10_000, TimeSpan.FromMilliseconds(options.StoreQueryMs), time);

    private readonly ConcurrentDictionary<long, Account> _accounts = [];
    private readonly ConcurrentQueue<long> _oldestFirst = [];

    public async Task<Account> Load(long id)
    {
        await _connections.DoJob();
        return _accounts.GetValueOrDefault(id) ?? throw new RefusedException(StatusCode.NotFound, $"Player {id} has no account.");
    }

    public async Task Save(Account account)
    {
        await _connections.DoJob();
        if (!_accounts.TryAdd(account.Id, account))
        {
            _accounts[account.Id] = account;
            return;
        }

        _oldestFirst.Enqueue(account.Id);
        if (_oldestFirst.Count > Limits.Accounts && _oldestFirst.TryDequeue(out var oldest))
        {
            _accounts.TryRemove(oldest, out _);
        }
    }

    public void Dispose() => _connections.Dispose();
}
