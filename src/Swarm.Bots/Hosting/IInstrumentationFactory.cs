using System.Runtime.CompilerServices;

namespace Swarm;

/// <summary>Times stretches of code as operations of the run. Module methods are timed without it.</summary>
public interface IInstrumentationFactory
{
    /// <summary>
    /// Opens a scope, which is timed until it is disposed. It opens a span when tracing is on, and writes debug logs when those are.
    /// </summary>
    /// <param name="name">The operation's name. Keep ids out of it: a run has a bounded number of names.</param>
    /// <param name="actor">The bot that acts. If null, the bot that this factory belongs to, or else the scenario.</param>
    /// <param name="member">Filled in by the compiler, and put on the span.</param>
    /// <param name="file">Filled in by the compiler, and put on the span.</param>
    /// <param name="line">Filled in by the compiler, and put on the span.</param>
    InstrumentationScope CreateScope(
        string name,
        BotClientBase? actor = null,
        [CallerMemberName] string member = "",
        [CallerFilePath] string file = "",
        [CallerLineNumber] int line = 0);

    /// <summary>Opens a scope that is named after the method that calls this.</summary>
    /// <inheritdoc cref="CreateScope(string, BotClientBase, string, string, int)" path="/param[@name!='name']"/>
    InstrumentationScope CreateScope(
        BotClientBase? actor = null,
        [CallerMemberName] string member = "",
        [CallerFilePath] string file = "",
        [CallerLineNumber] int line = 0) => CreateScope(member, actor, member, file, line);
}
