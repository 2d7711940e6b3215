using Swarm.Abstractions;

namespace Swarm.Transport.Calls;

/// <summary>Finds errors inside successful replies, with the classifiers that the user registered.</summary>
internal sealed class ReplyClassifier(TransportOptions options)
{
    private const int MaxCodeLength = 100;

    private readonly (Type Reply, Func<object, string?> Classify)[] _classifiers = [.. options.Classifiers];

    public bool ReadsHttp { get; } = options.Classifiers.Exists(classifier => classifier.Reply == typeof(HttpReply));

    /// <summary>The reply's error, or null. A classifier that throws has found an error too, since the reply cannot be trusted.</summary>
    public Ending? ErrorIn(object reply, Operation call, BotWire bot)
    {
        foreach (var (type, classify) in _classifiers)
        {
            try
            {
                if (type.IsInstanceOfType(reply) && classify(reply) is { Length: > 0 } found)
                {
                    var code = BoundedText.Cut(bot.Redact(found), MaxCodeLength);
                    return Found(code, $"{call.Name} answered with the error {code}", null);
                }
            }
            catch (Exception error)
            {
                var message = $"The classifier threw on a reply of {call.Name}: {error.Message}";
                return Found("ClassifierFailed", message, error);
            }
        }

        return null;
    }

    private static Ending Found(string code, string message, Exception? cause) =>
        new(EndingKind.Failed, message, new ReplyErrorException(message, cause)) { Code = code };

    /// <summary>Reported, and never thrown: the caller gets its reply.</summary>
    private sealed class ReplyErrorException(string message, Exception? inner) : Exception(message, inner);
}
