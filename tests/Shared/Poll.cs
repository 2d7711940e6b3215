namespace Swarm.Tests.Shared;

/// <summary>Waits for what another process or thread does and gives no signal of.</summary>
internal static class Poll
{
    public static Task<T> Until<T>(Func<T> find)
        where T : class => UntilAsync(() => Task.FromResult(find()));

    public static async Task<T> UntilAsync<T>(Func<Task<T>> find)
        where T : class
    {
        using var patience = new CancellationTokenSource(TimeSpan.FromSeconds(90));
        while (true)
        {
            if (await find() is { } found)
            {
                return found;
            }

            await Task.Delay(100, patience.Token);
        }
    }
}
