using System.Diagnostics;
using Swarm.Abstractions;

namespace Swarm.Bots.Instrumentation;

/// <summary>An open scope: its start, and its span if anyone listens. A struct, since every module call opens one.</summary>
internal readonly record struct TimedScope(BotContext? Bot, Operation Operation, Activity? Activity, long Start)
{
    /// <summary>Hands the caller its own span back, while the scope stays open for the work that was started in it.</summary>
    public void Leave()
    {
        if (Activity is not null)
        {
            Activity.Current = Activity.Parent;
        }
    }
}
