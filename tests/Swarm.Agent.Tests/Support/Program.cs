using Swarm;
using Swarm.Agent.Tests.Support;

// The published schema comes from here, and has no scenarios in it.
var app = args is ["schema"] ? new SwarmApp() : new SwarmApp().AddScenario<Ticks>().AddScenario<BlocksEveryThread>()
    .AddScenario<Ping>().AddScenario<ThrowsFromAsyncVoid>().AddScenario<Chatters>().ConfigureServices(SteadyMachine.Add);
return await app.Run(args);
