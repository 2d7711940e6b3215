using Swarm.Results;

namespace Swarm.Core.Health;

/// <summary>A service that stands between the machine and the verdict, so that a test can say how the machine fared.</summary>
internal delegate HealthSample HealthFilter(HealthSample measured);
