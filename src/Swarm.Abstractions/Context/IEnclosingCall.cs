namespace Swarm.Abstractions;

/// <summary>A call of a client library. What the library does through Swarm on its behalf is part of it, and is counted once.</summary>
internal interface IEnclosingCall
{
    BotContext Owner { get; }

    Operation Operation { get; }

    bool IsPending { get; }

    /// <summary>Takes on the injected delay of an operation that began inside it, and for a part of it the bytes and error too.</summary>
    /// <returns>False if the operation has outlived it, and must be counted on its own.</returns>
    bool Absorb(in Sample inner, bool isPart);
}
