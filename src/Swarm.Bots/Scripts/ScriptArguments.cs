using System.Globalization;

namespace Swarm.Bots.Scripts;

/// <summary>A script's command line. It is parsed by hand, so that bots need no command-line library.</summary>
internal sealed record ScriptArguments(Uri Target, long Seed, int Tries, bool AlwaysTellStory)
{
    public const string Usage = """
        Options:
          --target URL  The backend, such as ws://127.0.0.1:5000/ws. Required.
          --seed N      Repeats the random choices of an earlier run.
          --tries N     Runs the script up to N times, and stops at the first failure.
          --story       Prints the story even if the script passes.
        """;

    /// <exception cref="FormatException">Lists every problem, one a line.</exception>
    public static ScriptArguments Parse(string[] args, int defaultTries)
    {
        List<string> problems = [];
        Dictionary<string, string> values = [];
        for (var i = 0; i < args.Length; i++)
        {
            var parts = args[i].Split('=', 2);
            if (args[i] != "--story" && parts[0] is not ("--target" or "--seed" or "--tries"))
            {
                problems.Add($"\"{args[i]}\" is not an option of a script.");
                continue;
            }

            var hasNext = args[i] != "--story" && i + 1 < args.Length && !args[i + 1].StartsWith("--", StringComparison.Ordinal);
            if (!values.TryAdd(parts[0], parts.Length == 2 ? parts[1] : hasNext ? args[++i] : ""))
            {
                problems.Add($"{parts[0]} is given twice. Keep one.");
            }
        }

        if (!Uri.TryCreate(values.GetValueOrDefault("--target"), UriKind.Absolute, out var target) || target.Host.Length == 0)
        {
            problems.Add(values.TryGetValue("--target", out var text)
                ? $"--target \"{text}\" is not a URL. Write it like ws://127.0.0.1:5000/ws."
                : "--target is missing. Name the backend, as in --target ws://127.0.0.1:5000/ws.");
        }

        var seed = Number("--seed", 0, long.MaxValue) ?? Random.Shared.Next();
        var tries = Number("--tries", 1, int.MaxValue) ?? defaultTries;
        return problems.Count == 0
            ? new ScriptArguments(target!, seed, (int)tries, values.ContainsKey("--story"))
            : throw new FormatException(string.Join(Environment.NewLine, problems));

        long? Number(string flag, long least, long most)
        {
            if (!values.TryGetValue(flag, out var text))
            {
                return null;
            }

            if (!long.TryParse(text, CultureInfo.InvariantCulture, out var number) || number < least || number > most)
            {
                problems.Add(
                    string.Create(CultureInfo.InvariantCulture, $"{flag} \"{text}\" is not a whole number from {least} to {most}."));
            }

            return number;
        }
    }
}
