namespace Swarm.Transport.Polling;

/// <summary>Where a socket's one reader meets the <see cref="Poller"/>, so that no news is lost between a read and a wait.</summary>
internal struct ReaderState
{
    private volatile State _state;

    private enum State
    {
        NoNews,
        News,
        ReaderWaits,
    }

    public readonly bool HasNews => _state == State.News;

    /// <returns>Whether the reader was waiting, so that the caller must resume it.</returns>
    public bool NoteNews() => Interlocked.Exchange(ref _state, State.News) == State.ReaderWaits;

    /// <summary>Called before each read. News that comes from here on is kept.</summary>
    public void ForgetNews() => Interlocked.Exchange(ref _state, State.NoNews);

    /// <returns>False if there has been news, and the reader must read again.</returns>
    public bool TryWait() => Interlocked.CompareExchange(ref _state, State.ReaderWaits, State.NoNews) == State.NoNews;
}
