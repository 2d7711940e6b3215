using Game.Scenarios;

return await GameApp.Create().RunAsync(args);
