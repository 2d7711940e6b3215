namespace Swarm.Agent.Hosting;

/// <summary>Sizes the runtime's shared pool of arrays for a process with thousands of connections.</summary>
internal static class BufferPool
{
    private const string ArraysPerCore = "DOTNET_SYSTEM_BUFFERS_SHAREDARRAYPOOL_MAXARRAYSPERPARTITION";

    /// <summary>
    /// The pool keeps 32 arrays of a size for each core. An HTTP/2 connection borrows some for each call, so with 1,000 bots nearly all
    /// were allocated anew, which was half of a call's CPU. The runtime takes this setting only from the environment, and only until
    /// the pool first fills; later, this does nothing.
    /// </summary>
    public static void Enlarge() =>
        Environment.SetEnvironmentVariable(ArraysPerCore, Environment.GetEnvironmentVariable(ArraysPerCore) ?? "2048");
}
