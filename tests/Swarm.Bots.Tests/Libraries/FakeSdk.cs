namespace Swarm.Bots.Tests.Libraries;

internal interface ISdk : IDisposable
{
    event Action<string> Said;

    event Func<int, Task> Scored;

    string Region { get; set; }

    Task<string> Login(string user, string password, CancellationToken cancellation = default);

    ValueTask Leave();

    IAsyncEnumerable<int> Scores();

    bool TryPeek(out int score);
}

/// <summary>A library whose calls end, and whose events are raised, when and where a test says.</summary>
internal sealed class FakeSdk : ISdk
{
    public event Action<string> Said;

    public event Func<int, Task> Scored;

    public string Region { get; set; }

    public SynchronizationContext MadeIn { get; } = SynchronizationContext.Current;

    public TaskCompletionSource<string> Answer { get; } = new();

    public TaskCompletionSource<CancellationToken> Asked { get; } = new();

    public IAsyncEnumerable<int> ScoreStream { get; set; } = AsyncEnumerable.Range(1, 3);

    public bool IsHeard => Said is not null;

    public Task<string> Login(string user, string password, CancellationToken cancellation = default)
    {
        Asked.TrySetResult(cancellation);
        return Answer.Task;
    }

    public ValueTask Leave() => default;

    public IAsyncEnumerable<int> Scores() => ScoreStream;

    public bool TryPeek(out int score) => (score = 7) > 0;

    public void Say(string text) => Said(text);

    public Task Score(int points) => Scored(points);

    public void Dispose() => Answer.TrySetException(new ObjectDisposedException(nameof(FakeSdk)));
}
