using Swarm.Abstractions;

namespace Swarm.Transport.Calls;

/// <summary>Finds errors inside successful replies, with the classifiers that the user registered.</summary>
internal sealed class ReplyClassifier(TransportOptions options)
{
    private const int MaxCodeLength = 100;

    private readonly (Type Reply, Func<object, string?> Classify)[] _classifiers = [.. options.Classifiers];

    public bool ReadsHttp { get; } = options.Classifiers.Exists(classifier => classifier.Reply == typeof(HttpReply));

    /// <summary>The reply's error, or null. A classifier that throws has found an error too, since the reply cannot be trusted.</summary>
    public (string Code, Exception Error)? ErrorIn(object reply, Operation call, BotContext bot)
    {
        foreach (var (type, classify) in _classifiers)
        {
            try
            {
                if (type.IsInstanceOfType(reply) && classify(reply) is { Length: > 0 } found)
                {
                    var code = BoundedText.Cut(bot.Redact(found), MaxCodeLength);
                    return (code, new ReplyErrorException($"{call.Name} answered with the error {code}"));
                }
            }
            catch (Exception error)
            {
                var message = $"The classifier threw on a reply of {call.Name}: {error.Message}";
                return ("ClassifierFailed", new ReplyErrorException(message, error));
            }
        }

        return null;
    }

    /// <summary>Reported, and never thrown: the caller gets its reply.</summary>
    private sealed class ReplyErrorException(string message, Exception? inner = null) : Exception(message, inner);
}
