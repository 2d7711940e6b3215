using Swarm.Abstractions;

namespace Swarm;

/// <summary>Stops one message in a bot's network, so that a scenario can force an order between bots. Disposing releases it.</summary>
public sealed class NetworkHold : IDisposable
{
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(10);

    private readonly BotNetwork _network;
    private readonly MessageKind _kind;
    private readonly string? _name;
    private readonly TaskCompletionSource _reached = new();
    private readonly TaskCompletionSource _released = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private string? _caught;

    internal NetworkHold(BotNetwork network, MessageKind kind, string? name) => (_network, _kind, _name) = (network, kind, name);

    /// <summary>Completes once a message is being held. Throws <see cref="TimeoutException"/> if none comes within 10 seconds.</summary>
    public Task Reached => field ??= WaitUntilReached();

    /// <summary>Lets the message go on. If none has come yet, none will be held.</summary>
    public void Release()
    {
        _network.Forget(this);
        if (_caught is not null && !_released.Task.IsCompleted)
        {
            _network.Note($"{_caught} released");
        }

        _released.TrySetResult();
    }

    /// <inheritdoc cref="Release"/>
    public void Dispose() => Release();

    /// <summary>Called under the network's lock.</summary>
    internal bool TryCatch(NetworkMessage message, string? alias)
    {
        if (_caught is not null || message.Kind != _kind || !(Fits(message.Name) || Fits(alias)))
        {
            return false;
        }

        _caught = message.ToString();
        return true;
    }

    /// <summary>Called when the caught message is the first in its lane. Completes when it may go on.</summary>
    internal Task Keep()
    {
        _network.Note($"{_caught} held");
        _network.Bot.Post(() => _reached.TrySetResult());
        return _released.Task;
    }

    internal void Abandon()
    {
        Release();
        _network.Bot.Post(() => _reached.TrySetCanceled());
    }

    private bool Fits(string? name) => name?.Contains(_name ?? "", StringComparison.OrdinalIgnoreCase) == true;

    private async Task WaitUntilReached()
    {
        try
        {
            await _reached.Task.WaitAsync(Patience, _network.Bot.Time);
        }
        catch (TimeoutException)
        {
            var awaited = new NetworkMessage(_kind, _name is null ? "of any name" : $"named like \"{_name}\"", 0);
            throw new TimeoutException(
                $"{_network.Bot.Name} waited 10 s to hold a {awaited}, and none came. Set the hold before whatever causes the message.");
        }
    }
}
