namespace Swarm.Agent.Planning;

/// <summary>
/// A part of an app, which plays one or more roles: a verb, settings, services, an output, or a launcher of agents. Each layer declares
/// the role that it needs. One object serves many runs, so a run's own state belongs in its output or its services.
/// </summary>
internal interface IFeature;
