namespace MyGame.Load;

public static class Program
{
    // The command line and the tests both start from here.
    public static SwarmApp App { get; } = new SwarmApp()
        .AddScenarios(typeof(Program).Assembly)
        .UseLocalBackend((_, cancellation) => ExampleServer.Start(cancellation))
        .UseNUnit();

    public static Task<int> Main(string[] args) => App.Run(args);
}
