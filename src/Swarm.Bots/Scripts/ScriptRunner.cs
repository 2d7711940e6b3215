using System.Globalization;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Bots.Stories;

namespace Swarm.Bots.Scripts;

/// <summary>Runs a script's tries, and says how they went.</summary>
internal static class ScriptRunner
{
    public static Task<int> Run(
        string[] args, Action<IServiceCollection, Uri> configure, Func<BotScript, Task> body, int tries, TextWriter output,
        TextWriter errors) => ScriptCommand.Invoke(args, tries, settings => Run(settings, configure, body, output), output, errors);

    private static async Task<int> Run(
        ScriptSettings settings, Action<IServiceCollection, Uri> configure, Func<BotScript, Task> body, TextWriter output)
    {
        var services = new ServiceCollection().AddSwarmBots(static options => options.Strict = true).AddSingleton(RecorderLimits.Full);
        configure(services, settings.Target);
        await using var provider = services.BuildServiceProvider();

        for (var number = 1; ; number++)
        {
            var (story, failed) = await new ScriptTry(BotEnvironment.Of(provider))
                .Run(body, SeededRandom.Derive((ulong)settings.Seed, number));
            if (!failed && number < settings.Tries)
            {
                continue;
            }

            foreach (var line in failed || settings.AlwaysTellStory ? StoryText.Full(story) : [])
            {
                output.WriteLine(line);
            }

            output.WriteLine(string.Create(
                CultureInfo.InvariantCulture,
                $"{(failed ? "Failed on try" : "Passed")} {number} of {settings.Tries}, with --seed {settings.Seed}."));
            return failed ? 1 : 0;
        }
    }
}
