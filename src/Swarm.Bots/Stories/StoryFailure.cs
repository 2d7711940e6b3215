using Swarm.Abstractions;

namespace Swarm.Bots.Stories;

/// <summary>What a story ends in.</summary>
/// <param name="Message">What went wrong.</param>
/// <param name="At">Its timestamp.</param>
/// <param name="Bot">The bot at fault, if one was.</param>
internal sealed record StoryFailure(string Message, long At, BotContext? Bot);
