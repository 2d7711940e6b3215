using System.Collections.Concurrent;
using System.Text;
using Swarm.Core.Timing;

namespace Swarm.Agent.Hosting;

/// <summary>
/// Stands between the process and its console, so that a reader who is slow or absent holds up nothing. Swarm's own lines are all kept.
/// What scenarios log or write is left out, and counted, while the queue is full.
/// </summary>
internal sealed class ConsoleQueue : IDisposable
{
    public const int MaxChars = 4 << 20;

    // What a queued text costs besides its characters, so that a flood of single letters is bounded too.
    private const int CharsPerEntry = 24;

    private static readonly TimeSpan StalledAfter = TimeSpan.FromSeconds(2);
    private static readonly TimeSpan LastMoment = TimeSpan.FromMilliseconds(250);

    private readonly BlockingCollection<(StandardStream Stream, string Text)> _texts = [];
    private readonly StandardStream _output = StandardStream.Output();
    private readonly StandardStream _error = StandardStream.Error();
    private readonly Lock _gate = new();
    private readonly Task _writing;
    private long _queuedChars;
    private long _partsTaken;
    private long _lostLines;

    /// <summary>Takes over <see cref="Console.Out"/> and <see cref="Console.Error"/> until it is disposed.</summary>
    public ConsoleQueue()
    {
        (Output, Error) = (new QueueWriter(this, _output, mayLose: false), new QueueWriter(this, _error, mayLose: false));
        _writing = DedicatedThread.Run(WriteAll);
        Console.SetOut(new QueueWriter(this, _output, mayLose: true));
        Console.SetError(new QueueWriter(this, _error, mayLose: true));
        AppDomain.CurrentDomain.ProcessExit += OnExit;
    }

    public TextWriter Output { get; }

    public TextWriter Error { get; }

    /// <summary>Whether more is queued than a reader takes at a glance, so that a redrawn view would be stale when it is seen.</summary>
    public bool IsBehind => Volatile.Read(ref _queuedChars) > MaxChars / 64;

    /// <summary>Whether the queue has room for a log's lines. If it has none, they are counted as lost.</summary>
    public bool Admits(int lines)
    {
        var hasRoom = Volatile.Read(ref _queuedChars) < MaxChars;
        if (!hasRoom)
        {
            Interlocked.Add(ref _lostLines, lines);
        }

        return hasRoom;
    }

    /// <summary>How many lines were lost since this was last asked.</summary>
    public long TakeLostLines() => Interlocked.Exchange(ref _lostLines, 0);

    /// <summary>Waits for the reader, as any program does. Once interrupted, it waits only while the reader is reading.</summary>
    public void Drain(CancellationToken interrupted)
    {
        Close();
        for (var taken = -1L; !_writing.Wait(StalledAfter, CancellationToken.None); taken = Volatile.Read(ref _partsTaken))
        {
            if (interrupted.IsCancellationRequested && taken == Volatile.Read(ref _partsTaken))
            {
                return;
            }
        }
    }

    public void Dispose()
    {
        AppDomain.CurrentDomain.ProcessExit -= OnExit;
        Close();
        if (_writing.IsCompleted)
        {
            Console.SetOut(_output.Writer);
            Console.SetError(_error.Writer);
            _output.Dispose();
            _error.Dispose();
        }
    }

    private void OnExit(object? sender, EventArgs arguments)
    {
        Close();
        _writing.Wait(LastMoment);
    }

    private void Close()
    {
        lock (_gate)
        {
            _texts.CompleteAdding();
        }
    }

    private void Add(StandardStream stream, string text)
    {
        lock (_gate)
        {
            if (!_texts.IsAddingCompleted)
            {
                Interlocked.Add(ref _queuedChars, text.Length + CharsPerEntry);
                _texts.Add((stream, text));
                return;
            }
        }

        // Somebody has kept the writer, as a second command in the same process may.
        if (_writing.IsCompleted)
        {
            stream.Writer.Write(text);
        }
    }

    private void WriteAll()
    {
        foreach (var (stream, text) in _texts.GetConsumingEnumerable())
        {
            stream.Write(text, () => Interlocked.Increment(ref _partsTaken));
            Interlocked.Add(ref _queuedChars, -text.Length - CharsPerEntry);
        }
    }

    private sealed class QueueWriter(ConsoleQueue queue, StandardStream stream, bool mayLose) : TextWriter
    {
        public override Encoding Encoding => stream.Writer.Encoding;

        public override void Write(char value) => Write(value.ToString());

        public override void Write(char[] buffer, int index, int count) => Write(new string(buffer, index, count));

        // In one piece, so that a line is kept or lost whole.
        public override void WriteLine(string? value) => Write(value + NewLine);

        public override void Write(string? value)
        {
            if (value is { Length: > 0 } && (!mayLose || queue.Admits(value.AsSpan().Count('\n'))))
            {
                queue.Add(stream, value);
            }
        }
    }
}
