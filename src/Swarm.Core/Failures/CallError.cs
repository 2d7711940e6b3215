namespace Swarm.Core.Failures;

/// <summary>A failed call, connect or wait that an instance has seen, until it is known whether the scenario caught it.</summary>
internal sealed class CallError(string operation, string? code, Exception error, string? bot)
{
    public string Operation { get; } = operation;

    public string? Code { get; } = code;

    public Exception Error { get; } = error;

    public string? Bot { get; } = bot;

    /// <summary>The call, and then the scopes that its error went through.</summary>
    public List<string> Operations { get; } = [operation];
}
