using Swarm.Abstractions;
using Swarm.Core.Blackboard;

namespace Swarm.Core.Instances;

/// <summary>A service that hears all that instances do, their iterations included, beside the statistics.</summary>
internal interface IInstanceListener
{
    /// <summary>Called before an instance's <c>SetUp</c>. Null leaves that instance unheard.</summary>
    BotObserver? Observe(IInstanceContext instance);
}
