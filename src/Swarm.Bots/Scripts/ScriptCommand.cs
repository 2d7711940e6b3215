using System.CommandLine;
using System.CommandLine.Invocation;
using System.CommandLine.Parsing;
using System.Globalization;

namespace Swarm.Bots.Scripts;

/// <summary>What a script's command line asks for.</summary>
internal sealed record ScriptSettings(Uri Target, long Seed, int Tries, bool AlwaysTellStory);

/// <summary>A script's command line.</summary>
internal static class ScriptCommand
{
    /// <returns>What <paramref name="run"/> gives; or 0 for a call for help, and 2 for bad arguments.</returns>
    public static async Task<int> Invoke(
        string[] args, int defaultTries, Func<ScriptSettings, Task<int>> run, TextWriter output, TextWriter errors)
    {
        Option<Uri> target = new("--target")
        {
            Description = "The backend, such as ws://127.0.0.1:5000/ws.",
            HelpName = "URL",
            Required = true,
            CustomParser = ParseUrl,
        };
        var seed = Number("--seed", 0, long.MaxValue, "Repeats the random choices of an earlier run.");
        var tries = Number("--tries", 1, int.MaxValue, "Runs the script up to N times, and stops at the first failure.");
        Option<bool> story = new("--story") { Description = "Prints the story even if the script passes." };

        RootCommand command = new("Drives bots against a backend.") { target, seed, tries, story };
        command.SetAction((given, _) => run(new ScriptSettings(
            given.GetRequiredValue(target),
            given.GetValue(seed) ?? Random.Shared.Next(),
            (int)(given.GetValue(tries) ?? defaultTries),
            given.GetValue(story))));

        var parsed = command.Parse(args, new ParserConfiguration { ResponseFileTokenReplacer = null });
        var exitCode = await parsed.InvokeAsync(new InvocationConfiguration
        {
            Output = parsed.Errors.Count == 0 ? output : errors,
            Error = errors,
            EnableDefaultExceptionHandler = false,
            ProcessTerminationTimeout = null,
        });
        return parsed.Action is ParseErrorAction ? 2 : exitCode;
    }

    private static Uri? ParseUrl(ArgumentResult given)
    {
        var text = given.Tokens[0].Value;
        if (!Uri.TryCreate(text, UriKind.Absolute, out var url) || url.Host.Length == 0)
        {
            given.AddError($"--target \"{text}\" is not a URL. Write it like ws://127.0.0.1:5000/ws.");
        }

        return url;
    }

    private static Option<long?> Number(string flag, long min, long max, string description) => new(flag)
    {
        Description = description,
        HelpName = "N",
        CustomParser = given =>
        {
            var text = given.Tokens[0].Value;
            if (!long.TryParse(text, CultureInfo.InvariantCulture, out var number) || number < min || number > max)
            {
                given.AddError(
                    string.Create(CultureInfo.InvariantCulture, $"{flag} \"{text}\" is not a whole number from {min} to {max}."));
            }

            return number;
        },
    };
}
