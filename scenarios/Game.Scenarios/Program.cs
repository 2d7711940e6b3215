using Game.Scenarios;

return await GameApp.Create().Run(args);
