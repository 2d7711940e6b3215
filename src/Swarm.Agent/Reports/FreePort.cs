using System.Net;
using System.Net.Sockets;

namespace Swarm.Agent.Reports;

/// <summary>For servers that cannot bind port 0 themselves. A port that is chosen for them may be taken before they listen.</summary>
internal static class FreePort
{
    private const int Tries = 5;

    /// <param name="isAnyPort">Whether the user left the port open. If not, there is only one try.</param>
    /// <param name="listen">Chooses a port anew, and starts the server on it.</param>
    public static T Retry<T>(bool isAnyPort, Func<T> listen)
    {
        for (var tried = 1; ; tried++)
        {
            try
            {
                return listen();
            }
            catch (Exception error) when (isAnyPort && tried < Tries && MayBeTaken(error.GetBaseException()))
            {
                // The next try has another port.
            }
        }
    }

    // HttpListener's codes differ between systems, and it fails for little else.
    private static bool MayBeTaken(Exception cause) =>
        cause is HttpListenerException or SocketException { SocketErrorCode: SocketError.AddressAlreadyInUse };
}
