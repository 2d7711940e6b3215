namespace MyGame.Load;

public static class Program
{
    // The command line and the tests both start from here.
    public static SwarmApp App { get; } = new SwarmApp()
        .AddScenarios(typeof(Program).Assembly)
#if (json)
        // An answer with an error counts as a failed call, under a code that ExpectErrors and MayRefuse can name.
        .ConfigureTransport(options => options.ClassifyReplies<Packet>(answer => answer.Error))
#endif
        .UseLocalBackend((_, cancellation) => ExampleServer.Start(cancellation))
        .UseNUnit();

    public static Task<int> Main(string[] args) => App.Run(args);
}
