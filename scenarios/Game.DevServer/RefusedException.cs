namespace Game.DevServer;

/// <summary>The game says no. Unlike an <see cref="RpcException"/>, it can leave a grain, and it suits REST too.</summary>
[GenerateSerializer]
internal sealed class RefusedException(StatusCode code, string message) : Exception(message)
{
    [Id(0)]
    public StatusCode Code { get; } = code;
}
