using Swarm.Abstractions;
using Swarm.Bots.Subscriptions;

namespace Swarm;

/// <summary>Gives a connection of a message protocol its subscription.</summary>
public static class PushSourceExtensions
{
    extension<T>(IPushSource<T> connection)
    {
        /// <summary>
        /// All that the server sends on this connection. What arrived before the first use of this property follows at once, after the
        /// code that uses it has added its handlers and waits.
        /// </summary>
        public StreamSubscription<T> Messages
        {
            get
            {
                if (connection.Receiver is not PushLink<T>)
                {
                    new StreamSubscription<T>((BotRuntime)connection.Bot.Context.Runtime!) { EndsWithSource = true }.Start(connection);
                }

                return ((PushLink<T>)connection.Receiver!).Subscription;
            }
        }
    }
}
