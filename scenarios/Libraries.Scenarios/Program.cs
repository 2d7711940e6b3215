using Libraries.Scenarios;

return await LibrariesApp.Create().Run(args);
