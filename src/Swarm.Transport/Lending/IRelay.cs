namespace Swarm.Transport.Lending;

/// <summary>A loopback address that passes a library's traffic on to a server, through one bot's sockets.</summary>
internal interface IRelay
{
    /// <summary>What the library is given.</summary>
    Uri Address { get; }

    /// <summary>Cuts the connections that it alone knows of, as a fault of the bot's network. It goes on listening.</summary>
    void Cut()
    {
    }

    /// <summary>Stops listening, passes on what the library has sent already, and closes. It never throws.</summary>
    Task Close();
}
