using Swarm;
using Swarm.Agent.Tests.Support;

return await new SwarmApp().AddScenario<Ticks>().AddScenario<BlocksEveryThread>().Run(args);
