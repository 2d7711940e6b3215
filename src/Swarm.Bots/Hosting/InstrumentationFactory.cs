using Swarm.Abstractions;

namespace Swarm.Bots.Hosting;

/// <summary>Opens scopes for one bot, or for the scenario if <paramref name="bot"/> is null.</summary>
internal sealed class InstrumentationFactory(BotHost host, BotContext? bot) : IInstrumentationFactory
{
    public InstrumentationScope CreateScope(string name, BotClientBase? actor = null, string member = "", string file = "", int line = 0)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        var scope = host.Scopes.Begin(actor?.Runtime.Context ?? bot, new Operation(OperationKind.Scope, name));
        scope.Activity?.SetTag("code.function.name", member).SetTag("code.file.path", file).SetTag("code.line.number", line);
        return new InstrumentationScope(host.Scopes, scope);
    }
}
