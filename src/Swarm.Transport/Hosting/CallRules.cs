using Swarm.Abstractions;

namespace Swarm.Transport.Hosting;

/// <summary>Gives the calls of client libraries the timeout and the classifiers that Swarm's own calls have.</summary>
internal sealed class CallRules(TransportRuntime runtime) : ICallRules
{
    public TimeSpan Timeout => runtime.Options.CallTimeout;

    public Ending? ErrorIn(object reply, Operation call, BotWire bot) => runtime.Classifier.ErrorIn(reply, call, bot);
}
