using Swarm.Bots.Hosting;
using Swarm.Core.Blackboard;

namespace Swarm.Core.Exploring;

/// <summary>What moves and properties need of their instance.</summary>
internal interface IExploringAgent : IInstanceContext
{
    BotHost Host { get; }

    InstanceExplorer Explorer { get; }

    Task Think(TimeSpan duration);
}
