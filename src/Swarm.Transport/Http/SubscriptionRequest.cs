using Swarm.Transport.Naming;

namespace Swarm.Transport.Http;

/// <summary>Travels in a request's options, and tells the handler that its body is to be read as it comes.</summary>
/// <param name="mediaType">The only type that the answer may have, or null for any.</param>
internal sealed class SubscriptionRequest(string? mediaType)
{
    public static readonly HttpRequestOptionsKey<SubscriptionRequest> Key = new("Swarm.Subscription");

    public string? MediaType => mediaType;

    /// <summary>Set by the handler, so that a subscription can be stopped before it is answered.</summary>
    public HttpCall? Call { get; set; }

    public static SubscriptionRequest? Of(HttpRequestMessage request) => request.FindMark(Key);
}
