using System.Diagnostics;
using System.Globalization;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Bots.Stories;

namespace Swarm.Bots.Scripts;

/// <summary>Stands in for the engine during one run of a script's body: it records, and the first failure ends all pending work.</summary>
internal sealed class ScriptTry : BotObserver
{
    private const string Name = "script";

    private readonly FlightRecorder _recorder;
    private readonly BotHost _host;
    private Story? _failure;

    public ScriptTry(BotEnvironment environment)
    {
        _recorder = environment.CreateRecorder();
        _host = new BotHost(environment, Name, this);
    }

    public override InstanceSecrets Secrets => _recorder.Secrets;

    public Task<(Story Story, bool Failed)> Run(Func<BotScript, Task> body, ulong seed) => _host.Scheduler.Run(async () =>
    {
        _host.Begin(iteration: null, seed);
        await Guard(() => body(new BotScript(_host, new SeededRandom(seed))));
        await Guard(() => _host.DisposeBots(all: true));
        return (_failure ?? Tell(failure: null), _failure is not null);
    });

    public override void OnContent(object? content) => _recorder.OnContent(content);

    public override void OnStarted(BotContext? bot, Operation operation, long timestamp, object? message, long bytes) =>
        _recorder.OnStarted(bot, operation, timestamp, message, bytes);

    public override void OnFinished(BotContext? bot, in Sample sample) => _recorder.OnFinished(bot, sample);

    public override void OnDisconnected(BotContext bot, string connectionId, Exception? unexpected)
    {
        _recorder.OnDisconnected(bot, connectionId, unexpected);
        if (unexpected is not null && !bot.IsEnding)
        {
            OnFailed(bot, new BotFailedException($"{bot.Name}'s connection dropped", unexpected));
        }
    }

    public override void OnNote(BotContext? bot, NoteKind kind, string text, object? data = null) =>
        _recorder.OnNote(bot, kind, text, data);

    public override void OnFailed(BotContext? bot, Exception cause)
    {
        Fail(bot, cause);
        _host.Inbox.Post(() => _host.Fail(cause));
    }

    // The outermost frame that has a file and is not Swarm's is the script's own line.
    private static string Locate(Exception error) => new StackTrace(error, fNeedFileInfo: true).GetFrames()
        .Where(static frame => frame.GetFileName() is not null && frame.GetMethod()?.Module != typeof(ScriptTry).Module)
        .Select(static frame => string.Create(
            CultureInfo.InvariantCulture, $" ({Path.GetFileName(frame.GetFileName())}:{frame.GetFileLineNumber()})"))
        .LastOrDefault("");

    private async Task Guard(Func<Task> step)
    {
        try
        {
            await step();
            _host.Scopes.Settle(thrown: null);
        }
        catch (Exception error)
        {
            _host.Scopes.Settle(error);
            Fail(bot: null, error);
            _host.Fail(error);
        }
    }

    private void Fail(BotContext? bot, Exception cause)
    {
        var at = _host.Environment.Time.GetTimestamp();
        LazyInitializer.EnsureInitialized(ref _failure, () => Tell(new StoryFailure(cause.Message + Locate(cause), at, bot)));
    }

    // The recorder hides the secrets that it has learned, and a script has no settings that hold others.
    private Story Tell(StoryFailure? failure) => _recorder.Tell(Name, failure, static text => text);
}
