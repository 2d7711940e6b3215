using Grpc.Core;
using Swarm.Abstractions;

namespace Swarm.Core.Tests.Support;

/// <summary>A scenario whose steps a test gives as lambdas.</summary>
internal sealed class Script : ScenarioBase
{
    public Func<Script, Task> OnSetUp { get; init; }

    public Func<Script, Task> OnRun { get; init; }

    public Func<Script, Task> OnTearDown { get; init; }

    public Func<Script, Task> OnBeforeRun { get; init; }

    public Func<Script, Task> OnAfterRun { get; init; }

    public ISwarmAgent Swarm { get; private set; }

    public PlainBot Kept { get; set; }

    public PlainBot Second { get; set; }

    public override Task SetUp(ISwarmAgent swarm) => Play(OnSetUp, swarm);

    public override Task Run(ISwarmAgent swarm) => Play(OnRun, swarm);

    public override Task TearDown(ISwarmAgent swarm) => Play(OnTearDown, swarm);

    public override Task BeforeRun(ISwarmAgent swarm) => Play(OnBeforeRun, swarm);

    public override Task AfterRun(ISwarmAgent swarm) => Play(OnAfterRun, swarm);

    public Script Copy() => (Script)MemberwiseClone();

    public PlainBot NewBot() => Spawn<PlainBot>("bot");

    public TBot New<TBot>()
        where TBot : BotClientBase => Spawn<TBot>();

    public Task Pause(double milliseconds) => Swarm.Think(TimeSpan.FromMilliseconds(milliseconds));

    private async Task Play(Func<Script, Task> step, ISwarmAgent swarm)
    {
        Swarm = swarm;
        await (step?.Invoke(this) ?? Task.CompletedTask);
    }
}

/// <summary>A bot that tells the observer what a transport would.</summary>
internal sealed class PlainBot(BotRuntime runtime) : BotClientBase(runtime)
{
    public BotContext Context => Runtime.Context;

    public Exception FailCall(StatusCode status, Exception inner = null)
    {
        var error = new RpcException(new Status(status, "no", inner));
        var now = Context.Time.GetTimestamp();
        var outcome = Context.Expects(status.ToString()) ? Outcome.Expected : Outcome.Error;
        Context.Observer.OnFinished(
            Context,
            new Sample(new Operation(OperationKind.Call, "Shop/Buy"), now, now, outcome) { Error = error, ErrorCode = status.ToString() });
        return error;
    }
}
