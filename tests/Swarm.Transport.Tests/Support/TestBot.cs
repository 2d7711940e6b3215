using System.Collections.Concurrent;
using Microsoft.Extensions.DependencyInjection;

namespace Swarm.Transport.Tests.Support;

/// <summary>A bot's scope with nothing in it but the transport, and a record of all that its observer hears.</summary>
internal sealed class TestBot : BotObserver, IAsyncDisposable
{
    private readonly ServiceProvider _services;
    private readonly bool _ownsServices;
    private readonly AsyncServiceScope _scope;
    private readonly TaskScheduler _scheduler = new SerialScheduler();

    public TestBot(string scheme, Action<TransportOptions> configure = null, TimeProvider time = null, ulong seed = 1)
        : this(Backend.Address(scheme), configure, time, seed)
    {
    }

    public TestBot(Uri target, Action<TransportOptions> configure = null, TimeProvider time = null, ulong seed = 1)
        : this(CreateServices(target, configure), time ?? TimeProvider.System, seed) => _ownsServices = true;

    private TestBot(ServiceProvider services, TimeProvider time, ulong seed)
    {
        Context = new BotContext("bot", "test/bot", seed, time, new Inbox(_scheduler, time, this), this);
        _services = services;
        _scope = services.CreateAsyncScope();
        _scope.ServiceProvider.GetRequiredService<BotContext[]>()[0] = Context;
        Connection = _scope.ServiceProvider.GetRequiredService<BotConnection>();
        Client = new(_scope.ServiceProvider.GetRequiredService<CallInvoker>());
    }

    public BotContext Context { get; }

    public BotConnection Connection { get; }

    public Probe.ProbeClient Client { get; }

    public HttpClient Http => _scope.ServiceProvider.GetRequiredService<HttpClient>();

    public BotNetwork Network => Context.GetOrCreateNetwork();

    public bool HasStoppingFired { get; init; }

    public override bool IsStopping => HasStoppingFired;

    public bool IsOnTheClock { get; set; }

    /// <summary>Completes when a connect is about to queue for its turn, which is when the transport asks about the run's clock.</summary>
    public TaskCompletionSource AskedForConnect { get; } = new(TaskCreationOptions.RunContinuationsAsynchronously);

    public override long RunStartedAt
    {
        get
        {
            AskedForConnect.TrySetResult();
            return IsOnTheClock ? 0 : long.MinValue;
        }
    }

    public bool IsRecording { get; set; } = true;

    /// <summary>Runs on the caller's thread, after a call's clock has started and before it is sent.</summary>
    public Action Starting { get; set; }

    public ConcurrentQueue<Sample> Samples { get; } = new();

    public ConcurrentQueue<Exception> Disconnects { get; } = new();

    public ConcurrentQueue<Exception> Failures { get; } = new();

    public ConcurrentQueue<string> Notes { get; } = new();

    public ConcurrentQueue<string> Counted { get; } = new();

    public Sample[] Calls => Of(OperationKind.Call);

    public Sample[] Of(OperationKind kind) => [.. Samples.Where(sample => sample.Operation.Kind == kind)];

    /// <summary>Another bot of the same service provider.</summary>
    public TestBot Sibling() => new(_services, Context.Time, Context.Seed + 1);

    public Task<Answer> Call(Order order = null) => Client.UnaryAsync(order ?? new()).ResponseAsync.Soon();

    /// <summary>Starts a call that the server never answers, and returns once its handler runs.</summary>
    public async Task<Task<Answer>> StuckCall()
    {
        var order = new Order { Act = Act.Stay };
        var record = ProbeService.RecordOf(order);
        var call = Call(order);
        await record.Entered.Task.Soon();
        return call;
    }

    /// <summary>Opens a stream that stays open, and returns once it has been accepted.</summary>
    public async Task<IAsyncStreamReader<Answer>> Subscribe(params int[] sizes)
    {
        var call = Client.Download(new() { Act = Act.Stay, Sizes = { sizes } });
        await call.ResponseHeadersAsync.Soon();
        return call.ResponseStream;
    }

    public Task OnScheduler(Func<Task> work) => Task.Factory.StartNew(work, default, default, _scheduler).Unwrap().Soon();

    public Task Interrupt(Interruption reason) => Task.Factory.StartNew(() => Context.Interrupt(reason), default, default, _scheduler);

    public override void OnStarted(BotContext bot, Operation operation, long timestamp, object message, long bytes)
    {
        if (operation.Kind == OperationKind.Call)
        {
            Starting?.Invoke();
        }
    }

    public override void OnFinished(BotContext bot, in Sample sample)
    {
        if (IsRecording)
        {
            Samples.Enqueue(sample);
        }
    }

    public override void OnDisconnected(BotContext bot, string connectionId, Exception unexpected) => Disconnects.Enqueue(unexpected);

    public override void OnCounted(BotContext bot, Operation counter) => Counted.Enqueue(counter.Name);

    public override void OnFailed(BotContext bot, Exception cause) => Failures.Enqueue(cause);

    public override void OnNote(BotContext bot, NoteKind kind, string text, object data = null) => Notes.Enqueue(text);

    public async ValueTask DisposeAsync()
    {
        await Interrupt(Interruption.BotEnded);
        await OnScheduler(() => _scope.DisposeAsync().AsTask());
        await (_ownsServices ? _services.DisposeAsync() : default);
    }

    private static ServiceProvider CreateServices(Uri target, Action<TransportOptions> configure) => new ServiceCollection()
        .AddScoped(_ => new BotContext[1])
        .AddScoped(scope => new BotWire(scope.GetRequiredService<BotContext[]>()[0]))
        .AddSwarmTransport(options => (options.Target, options.Tls.CertificateAuthorityFile) = (target, Backend.Certificates.AuthorityFile))
        .AddSwarmTransport(configure)
        .BuildServiceProvider();
}
