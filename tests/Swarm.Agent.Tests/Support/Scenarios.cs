using System.ComponentModel.DataAnnotations;
using Microsoft.Extensions.Logging;

namespace Swarm.Agent.Tests.Support;

internal class Ping : ScenarioBase
{
    public override Task Run(ISwarmAgent swarm) => Task.CompletedTask;
}

internal sealed class Browse : Ping;

[Description("Forms a group.")]
internal sealed class Group : Ping
{
    [ScenarioOption("Players in a group."), System.ComponentModel.DataAnnotations.Range(2, 8)]
    public int GroupSize { get; set; } = 4;

    [ScenarioOption("The admin's password.", Secret = true)]
    public string Password { get; set; } = "default-password";
}

internal sealed class NeedsRegion : Ping
{
    [ScenarioOption("Where to play."), Required]
    public string Region { get; set; }
}

internal sealed class Ticks : ScenarioBase
{
    public const string Began = "the load began";

    public override Task Run(ISwarmAgent swarm)
    {
        if (swarm.Iteration == 3)
        {
            Console.WriteLine(Began);
        }

        return swarm.Think(TimeSpan.FromMilliseconds(5));
    }
}

internal sealed class BlocksEveryThread : ScenarioBase
{
    public override Task Run(ISwarmAgent swarm)
    {
        Console.WriteLine(Ticks.Began);
        using var never = new ManualResetEventSlim();
        never.Wait();
        return Task.CompletedTask;
    }
}

internal sealed class ThrowsFromAsyncVoid : ScenarioBase
{
    public override Task Run(ISwarmAgent swarm)
    {
        // Progress takes an Action, so this is an async void method, as an event handler would be.
        IProgress<int> handler = new Progress<int>(async _ =>
        {
            await Task.Yield();
            throw new InvalidOperationException("nobody awaits me");
        });
        handler.Report(0);
        return swarm.UntilStopping();
    }
}

internal sealed class Chatters(ILogger<Chatters> log) : ScenarioBase
{
    private static readonly string Text = new('x', 4000);

    public override Task Run(ISwarmAgent swarm)
    {
        Console.WriteLine(Text);
        log.Log(LogLevel.Information, default, Text, null, (text, _) => text);
        return Task.CompletedTask;
    }
}
