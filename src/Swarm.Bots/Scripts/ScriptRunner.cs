using System.Globalization;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Bots.Stories;

namespace Swarm.Bots.Scripts;

/// <summary>Runs a script's tries, and says how they went.</summary>
internal static class ScriptRunner
{
    public static async Task<int> Run(
        string[] args, Action<IServiceCollection, Uri> configure, Func<BotScript, Task> body, int tries, TextWriter output,
        TextWriter errors)
    {
        if (args is ["--help" or "-h"])
        {
            output.WriteLine(ScriptArguments.Usage);
            return 0;
        }

        ScriptArguments arguments;
        try
        {
            arguments = ScriptArguments.Parse(args, tries);
        }
        catch (FormatException problems)
        {
            errors.WriteLine(problems.Message);
            errors.WriteLine(ScriptArguments.Usage);
            return 2;
        }

        var services = new ServiceCollection().AddSwarmBots(static options => options.Strict = true).AddSingleton(RecorderLimits.Full);
        configure(services, arguments.Target);
        await using var provider = services.BuildServiceProvider();

        for (var number = 1; ; number++)
        {
            var (story, failed) = await new ScriptTry(BotEnvironment.Of(provider))
                .Run(body, SeededRandom.Derive((ulong)arguments.Seed, number));
            if (!failed && number < arguments.Tries)
            {
                continue;
            }

            foreach (var line in failed || arguments.AlwaysTellStory ? StoryText.Full(story) : [])
            {
                output.WriteLine(line);
            }

            output.WriteLine(string.Create(
                CultureInfo.InvariantCulture,
                $"{(failed ? "Failed on try" : "Passed")} {number} of {arguments.Tries}, with --seed {arguments.Seed}."));
            return failed ? 1 : 0;
        }
    }
}
