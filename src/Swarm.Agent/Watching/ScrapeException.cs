namespace Swarm.Agent.Watching;

/// <summary>An endpoint's answer cannot be used. The message reads on from "could not be scraped:".</summary>
internal sealed class ScrapeException(string message) : Exception(message);
