using System.Globalization;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;
using Swarm.Abstractions;
using Swarm.Agent.Redaction;
using Swarm.Results;

namespace Swarm.Agent.Display;

/// <summary>Prints a run's logs, without its secrets.</summary>
/// <param name="terminal">Where they go.</param>
/// <param name="secrets">What must not show.</param>
/// <param name="time">Stamps each line.</param>
/// <param name="linesPerSecond">More than this are counted and left out: nobody could read them.</param>
internal sealed class TerminalLog(Terminal terminal, Secrets secrets, TimeProvider time, int linesPerSecond) : ILoggerProvider
{
    public const int DefaultLinesPerSecond = 50;

    private const int LongestEntry = 8000;

    private readonly Lock _gate = new();
    private readonly long _startedAt = time.GetTimestamp();
    private long _second;
    private int _lines;
    private long _omitted;

    /// <summary>A level that was asked for is printed in full.</summary>
    public static void Add(IServiceCollection services, LogLevel? level)
    {
        services.AddSingleton<ILoggerProvider>(provider => new TerminalLog(
            provider.GetRequiredService<Terminal>(),
            provider.GetRequiredService<Secrets>(),
            provider.GetRequiredService<TimeProvider>(),
            level is null ? DefaultLinesPerSecond : int.MaxValue));
        Filter<TerminalLog>(services, level);
    }

    /// <summary>Gives a provider the run's log level.</summary>
    public static void Filter<TProvider>(IServiceCollection services, LogLevel? level)
        where TProvider : ILoggerProvider => services.AddLogging(logging =>
        {
            logging.AddFilter<TProvider>(null, level ?? LogLevel.Information);

            // Libraries log every request at the information level.
            foreach (var library in (string[])["Microsoft.", "System.", "Grpc."])
            {
                logging.AddFilter<TProvider>(library, level is LogLevel.Trace or > LogLevel.Warning ? level.Value : LogLevel.Warning);
            }
        });

    public ILogger CreateLogger(string categoryName) => new Logger(this, categoryName);

    public void Dispose()
    {
        if (Interlocked.Exchange(ref _omitted, 0) is > 0 and var omitted)
        {
            terminal.Warn(
                $"{Figures.Count(omitted)} log lines were left out, past {linesPerSecond} a second. Give --log-level to see all, "
                    + "or fewer.");
        }
    }

    private bool HasRoom()
    {
        var second = (long)time.GetElapsedTime(_startedAt).TotalSeconds;
        lock (_gate)
        {
            (_lines, _second) = (second > _second ? 0 : _lines, Math.Max(second, _second));
            if (_lines < linesPerSecond)
            {
                _lines++;
                return true;
            }
        }

        Interlocked.Increment(ref _omitted);
        return false;
    }

    private void Write(LogLevel level, string category, string message)
    {
        var (label, tone) = level switch
        {
            <= LogLevel.Debug => ("debug", Tone.Faint),
            LogLevel.Information => ("info ", Tone.Plain),
            LogLevel.Warning => ("warn ", Tone.Warning),
            _ => ("error", Tone.Bad),
        };
        var stamp = time.GetUtcNow().ToString("HH:mm:ss.fff", CultureInfo.InvariantCulture);

        // Later lines are indented, so that no text can pass for a line of Swarm's own.
        var lines = SafeText.Lines(BoundedText.Cut(secrets.Redact($"{stamp} {label} {category}: {message}"), LongestEntry));
        terminal.Log([.. lines.Select((line, index) => new Line(index == 0 ? line : "    " + line, tone))]);
    }

    private sealed class Logger(TerminalLog owner, string category) : ILogger
    {
        public IDisposable? BeginScope<TState>(TState state)
            where TState : notnull => null;

        public bool IsEnabled(LogLevel logLevel) => logLevel != LogLevel.None;

        public void Log<TState>(
            LogLevel logLevel, EventId eventId, TState state, Exception? exception, Func<TState, Exception?, string> formatter)
        {
            if (owner.HasRoom())
            {
                owner.Write(logLevel, category, exception is null ? formatter(state, null) : $"{formatter(state, exception)}\n{exception}");
            }
        }
    }
}
