using System.Runtime.CompilerServices;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Bots.Hosting;
using Swarm.Bots.Scripts;

namespace Swarm;

/// <summary>
/// A one-file program that drives bots with no agent. Its body and all its bots share one scheduler, so it needs no locks.
/// </summary>
public sealed class BotScript
{
    private readonly BotHost _host;

    internal BotScript(BotHost host, Random random) => (_host, Random) = (host, random);

    /// <summary>Random choices that follow from <c>--seed</c>.</summary>
    public Random Random { get; }

    /// <summary>Runs <paramref name="body"/>, disposes its bots, and prints their story if it failed.</summary>
    /// <param name="args"><c>--target URL</c>, and optionally <c>--seed N</c>, <c>--tries N</c> and <c>--story</c>.</param>
    /// <param name="configure">Registers the transport for the given target, and any services that the bots need.</param>
    /// <param name="body">Fails by throwing. A stream that breaks or a handler that throws fails it too.</param>
    /// <param name="tries">How often to run the body, each time with new bots, for a race that holds alone cannot force.</param>
    /// <returns>The exit code: 0 if every try passed, 1 at the first that failed, and 2 for bad arguments.</returns>
    public static Task<int> Run(string[] args, Action<IServiceCollection, Uri> configure, Func<BotScript, Task> body, int tries = 1)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(tries);
        return ScriptRunner.Run(args, configure, body, tries, Console.Out, Console.Error);
    }

    /// <summary>Makes a bot on the script's scheduler. It does not connect until it is used.</summary>
    /// <param name="name">What the story calls it. The default is its type and a number.</param>
    public TBot Spawn<TBot>(string? name = null)
        where TBot : BotClientBase => _host.Spawn<TBot>(name);

    /// <summary>Fails the script unless <paramref name="condition"/> holds.</summary>
    /// <param name="condition">What must be true.</param>
    /// <param name="message">What it means if it is not. The default is the condition's source text.</param>
    public static void Check(bool condition, [CallerArgumentExpression(nameof(condition))] string message = "")
    {
        if (!condition)
        {
            throw new InvalidOperationException($"Check failed: {message}");
        }
    }
}
