namespace Swarm;

/// <summary>A module that talks to one backend service. Its methods and push handlers run on the bot's scheduler.</summary>
/// <typeparam name="TClient">A Grpc.Tools client, <see cref="HttpClient"/>, or any registered service.</typeparam>
/// <param name="runtime">The runtime of the bot that the module is part of.</param>
public abstract class BotClientModuleBase<TClient>(BotRuntime runtime)
    where TClient : class
{
    /// <summary>The runtime of the bot that the module is part of.</summary>
    protected BotRuntime Runtime { get; } = runtime;

    /// <summary>The client, on the bot's own connection. It is made on first use.</summary>
    protected TClient Client => field ??= Runtime.GetService<TClient>();
}
