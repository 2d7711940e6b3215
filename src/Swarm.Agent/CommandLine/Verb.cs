using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;

namespace Swarm.Agent.CommandLine;

/// <summary>One command of the agent, such as <c>run</c>.</summary>
internal abstract class Verb : IFeature
{
    public abstract string Name { get; }

    public abstract string Description { get; }

    /// <summary>False for a verb that only Swarm itself starts, which help leaves out.</summary>
    public virtual bool IsListed => true;

    /// <summary>Whole commands from the verb on, such as <c>run Ping -d 30s</c>. Help shows them.</summary>
    public abstract IReadOnlyList<string> Examples { get; }

    /// <summary>What follows the verb besides flags; null if nothing may.</summary>
    public virtual VerbArguments? Arguments => null;

    /// <summary>The verb's own flags. They can be set by <c>SWARM_</c> variables too, but not in <c>swarm.json</c>.</summary>
    public virtual IReadOnlyList<Setting> Flags => [];

    /// <summary>Whether it also takes the flags of <c>run</c>, apart from the load's shape and length.</summary>
    public virtual bool RunsScenarios => false;

    /// <summary>Whether it also takes the flags that give the load's shape and length.</summary>
    public virtual bool TakesLoad => false;

    public static IEnumerable<Verb> Listed(AppDefinition app) => app.All<Verb>().Where(verb => verb.IsListed);

    /// <summary>
    /// Gives the exit code. It runs on a thread of its own and should block on that, since scenarios may starve the thread pool. A verb
    /// that does not run scenarios is called only if its flags are valid. One that does must plan its run first, which throws them.
    /// </summary>
    /// <exception cref="UsageException">The command is refused.</exception>
    public abstract int Run(Invocation invocation);

    /// <summary>All the flags that it takes, each once.</summary>
    public IEnumerable<SettingGroup> FlagGroups(AppDefinition app) => app.SettingGroups
        .Where(group => RunsScenarios && (TakesLoad || group != LoadSettings.Group))
        .Select(group => group with { Settings = [.. group.Settings.ExceptBy(Flags.Select(own => own.Name), setting => setting.Name)] })
        .Prepend(new SettingGroup("Flags", Flags));
}

/// <summary>How help shows a verb's arguments, such as <c>DIR [FAILURE]</c>, and how many it takes.</summary>
internal sealed record VerbArguments(string Usage, string Description, int Min, int Max = int.MaxValue);
