using System.Collections.Immutable;
using System.Diagnostics;
using System.Runtime.ExceptionServices;
using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Agent.Hosting;

/// <summary>
/// Catches what the runtime would abort the process for, such as an exception that leaves an <c>async void</c> method or a timer's
/// callback. Nothing says whose it is, so every run under way in the process hears of it, stops and fails.
/// </summary>
internal static class StrayExceptions
{
    private const int LongestMessage = 500;

    private static readonly Lazy<bool> IsInstalled = new(Install);
    private static ImmutableList<Watcher> _watchers = [];

    /// <summary>Until it is disposed, <paramref name="report"/> hears of the first few, on the thread that threw.</summary>
    public static IDisposable Watch(Action<Notice> report) => new Watcher(report, isLastResort: false);

    /// <summary>Hears only of those that come while no run is under way.</summary>
    public static IDisposable WatchBetweenRuns(Action<Notice> report) => new Watcher(report, isLastResort: true);

    private static bool Install()
    {
        try
        {
            ExceptionHandling.SetUnhandledExceptionHandler(Handle);
            return true;
        }
        catch (InvalidOperationException)
        {
            // A process has one such handler, and the program has set its own.
            return false;
        }
    }

    private static bool Handle(Exception error)
    {
        var watchers = _watchers;
        var runs = watchers.FindAll(watcher => !watcher.IsLastResort);
        var notice = new Notice(NoticeKind.Failed, Describe(error), StopsRun: true);
        (runs.IsEmpty ? watchers : runs).ForEach(watcher => watcher.Hear(notice));
        return !watchers.IsEmpty;
    }

    private static string Describe(Exception error)
    {
        var frames = new StackTrace(error, fNeedFileInfo: true).GetFrames();
        var place = frames.FirstOrDefault(frame => frame.GetFileName() is not null) is { } thrower
            ? FormattableString.Invariant($" at {Path.GetFileName(thrower.GetFileName())}:{thrower.GetFileLineNumber()}")
            : "";
        return $"{error.GetType().Name} was thrown{place}, where nothing could catch it: in an async void method, a timer's callback or a "
            + $"thread of its own. Return a Task and await it. Its message: {BoundedText.Cut(error.Message.Trim(), LongestMessage)}";
    }

    private sealed class Watcher : IDisposable
    {
        // Every instance may throw the same, with its own id in the message.
        private const int MaxNotices = 5;

        private readonly Action<Notice> _report;
        private int _heard;

        public Watcher(Action<Notice> report, bool isLastResort)
        {
            (_report, IsLastResort) = (report, isLastResort);
            if (IsInstalled.Value)
            {
                ImmutableInterlocked.Update(ref _watchers, all => all.Add(this));
            }
        }

        public bool IsLastResort { get; }

        public void Hear(Notice notice)
        {
            if (Interlocked.Increment(ref _heard) <= MaxNotices)
            {
                _report(notice);
            }
        }

        public void Dispose() => ImmutableInterlocked.Update(ref _watchers, all => all.Remove(this));
    }
}
