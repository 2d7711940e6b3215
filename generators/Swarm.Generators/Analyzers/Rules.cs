using Microsoft.CodeAnalysis;

namespace Swarm.Generators.Analyzers;

/// <summary>Every diagnostic that Swarm reports. Each has an entry in docs/analyzers.md.</summary>
internal static class Rules
{
    private const string Category = "Swarm";

    public static readonly DiagnosticDescriptor MemberCannotBeScheduled = new(
        "SWARM001",
        "A module member cannot be scheduled",
        "'{0}' cannot be run on the bot's scheduler: {1}",
        Category,
        DiagnosticSeverity.Error,
        isEnabledByDefault: true);

    public static readonly DiagnosticDescriptor ModuleHasNoProxy = new(
        "SWARM002",
        "A module interface cannot have a proxy",
        "No proxy can be generated for '{0}': {1}",
        Category,
        DiagnosticSeverity.Error,
        isEnabledByDefault: true);

    public static readonly DiagnosticDescriptor CannotBeWrapped = new(
        "SWARM003",
        "A library cannot be wrapped",
        "Wrap cannot carry '{0}': {1}",
        Category,
        DiagnosticSeverity.Error,
        isEnabledByDefault: true);

    public static readonly DiagnosticDescriptor LeavesScheduler = Warning(
        "SWARM101",
        "ConfigureAwait(false) leaves the scheduler",
        "The code after this await runs off the bot's scheduler and races with push handlers. Remove ConfigureAwait.");

    public static readonly DiagnosticDescriptor StateTouchedOffScheduler = Warning(
        "SWARM102",
        "Bot state is touched from another thread",
        "'{0}' is used in {1}, off the bot's scheduler. "
            + "Copy what the work needs into locals first, and apply its result after the await.");

    public static readonly DiagnosticDescriptor Blocks = Warning(
        "SWARM103",
        "Blocking stops every bot of the instance",
        "{0} blocks the scheduler, so no reply or push can arrive. {1}.");

    public static readonly DiagnosticDescriptor AssertBlocks = Warning(
        "SWARM104",
        "This NUnit assert blocks",
        "{0} blocks the scheduler, so no reply or push can arrive. {1}.");

    public static readonly DiagnosticDescriptor AsyncVoid = Warning(
        "SWARM105",
        "An async void function loses its failures",
        "Nothing can await this async void function, and an exception in it ends the whole run. {0}.");

    public static readonly DiagnosticDescriptor NeverAwaited = Warning(
        "SWARM106",
        "A wait or call is never awaited",
        "{0} is never awaited, so its failure is lost. Await it, or assign it to _ if its outcome does not matter.");

    public static readonly DiagnosticDescriptor ProxyBypassed = Warning(
        "SWARM107",
        "A module's class is used past its proxy",
        "Calls on the class '{0}' are neither scheduled nor timed. Use its interface, which AddModule returns.");

    public static readonly DiagnosticDescriptor Unseeded = Warning(
        "SWARM108",
        "Unseeded randomness cannot be reproduced",
        "{0} does not follow from the run's seed, so repro cannot repeat it. Use swarm.Random, or Runtime.Random in a bot.");

    public static readonly DiagnosticDescriptor RolesLoseRepeats = Warning(
        "SWARM109",
        "Union drops repeated roles",
        "Union drops the repeats that say how many instances get each role. Use Concat.");

    public static readonly DiagnosticDescriptor AnswerIgnored = Warning(
        "SWARM110",
        "The answer of a wait is ignored",
        "The result of {0} is ignored, so its timeout goes unnoticed. {1}.");

    public static readonly DiagnosticDescriptor ScopeMissesException = Warning(
        "SWARM111",
        "A scope cannot see an exception that is caught",
        "An exception that leaves this using is caught around it, so the scope counts as a success. Use CreateScope(...).Run(body).");

    public static readonly DiagnosticDescriptor HandlerOffScheduler = Warning(
        "SWARM112",
        "A library's handler touches bot state",
        "'{0}' is used in a handler of {1}, which the library may call off the bot's scheduler. "
            + "Pass the message to StreamSubscription.Publish and Listen to that, or add the handler to what Runtime.Wrap returns.");

    public static readonly DiagnosticDescriptor CallLeftBehind = Warning(
        "SWARM113",
        "A call that is left behind is no timeout",
        "{0} stops waiting but leaves the call running, so a backend that hangs gives no timeout. Give the call a token or a deadline.");

    private static DiagnosticDescriptor Warning(string id, string title, string message) =>
        new(id, title, message, Category, DiagnosticSeverity.Warning, isEnabledByDefault: true);
}
