using System.Runtime.CompilerServices;

// Libraries that were compiled against an earlier Swarm look for it here.
[assembly: TypeForwardedTo(typeof(Swarm.IMetrics))]
