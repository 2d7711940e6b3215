using System.Runtime.CompilerServices;

namespace Swarm;

/// <summary>Opens scopes that need no name of their own.</summary>
public static class InstrumentationExtensions
{
    /// <summary>Opens a scope that is named after the method that calls this.</summary>
    /// <param name="instrumentation">The scenario's, or a bot's.</param>
    /// <param name="actor">The bot that acts. If null, the bot that the factory belongs to, or else the scenario.</param>
    /// <param name="member">Filled in by the compiler, and used as the name.</param>
    /// <param name="file">Filled in by the compiler, and put on the span.</param>
    /// <param name="line">Filled in by the compiler, and put on the span.</param>
    public static InstrumentationScope CreateScope(
        this IInstrumentationFactory instrumentation,
        BotClientBase? actor = null,
        [CallerMemberName] string member = "",
        [CallerFilePath] string file = "",
        [CallerLineNumber] int line = 0) => instrumentation.CreateScope(member, actor, member, file, line);
}
