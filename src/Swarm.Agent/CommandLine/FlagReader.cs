using System.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Redaction;
using Swarm.Results;

namespace Swarm.Agent.CommandLine;

/// <summary>Splits what follows a verb into arguments and flags.</summary>
/// <param name="verb">Whose command line it is.</param>
/// <param name="settings">The flags that it takes.</param>
/// <param name="known">The flags that any verb takes.</param>
/// <param name="problems">Gets all that is wrong.</param>
internal sealed class FlagReader(Verb verb, IReadOnlyList<Setting> settings, IReadOnlyList<Setting> known, Problems problems)
{
    public (IReadOnlyList<string> Arguments, SettingValues Flags) Read(IReadOnlyList<string> args)
    {
        var rest = new Argument<string[]>("arguments") { Arity = ArgumentArity.ZeroOrMore };
        var options = settings.Select(setting => (Setting: setting, Option: OptionOf(setting))).ToList();
        var command = new Command("swarm:" + verb.Name) { rest };
        options.ForEach(pair => command.Add(pair.Option));

        // No response files: a value may start with @. No bundling: -duration is a slip, not "-d uration".
        var parsed = command.Parse(args, new ParserConfiguration { ResponseFileTokenReplacer = null, EnablePosixBundling = false });
        var values = new ValueCollector(problems);
        foreach (var (setting, option) in options)
        {
            if (parsed.GetResult(option) is not { Implicit: false } given)
            {
                continue;
            }

            given.Tokens.ToList().ForEach(token => values.Add(setting, token.Value, setting.Flag));
            if (given.IdentifierTokenCount > given.Tokens.Count)
            {
                AddBare(setting, values);
            }
        }

        var arguments =
            Arguments([.. parsed.GetResult(rest)?.Tokens.Select(token => token.Value) ?? [], .. parsed.UnmatchedTokens], [.. args]);
        return (arguments, values.Values);
    }

    private static Option OptionOf(Setting setting) => setting is Setting<bool>
        ? new Option<bool>(setting.Flag, [.. setting.Aliases])
        : new Option<string[]>(setting.Flag, [.. setting.Aliases]) { Arity = ArgumentArity.ZeroOrMore };

    private static void AddBare(Setting setting, ValueCollector values)
    {
        if (setting.Implied is { } implied)
        {
            values.Add(setting, implied, setting.Flag);
        }
        else
        {
            values.Refuse(setting, $"{setting.Flag} needs a value. Write {setting.Flag} {setting.ValueName}.");
        }
    }

    private List<string> Arguments(List<string> words, List<string> args)
    {
        List<string> arguments = [];
        for (var i = 0; i < words.Count; i++)
        {
            if (args.ElementAtOrDefault(args.IndexOf(words[i]) - 1) is [.., ':'] && problems.Refused.Any(setting => setting.IsSecret))
            {
                // The rest of an unquoted "Name: Bearer secret". The flag has been refused for its missing value.
                i += words.Skip(i + 1).TakeWhile(word => !word.StartsWith('-')).Count();
                continue;
            }

            if (words[i] is not ['-' or '–' or '—', _, ..])
            {
                arguments.Add(words[i]);
                continue;
            }

            // What follows a mistyped flag is most likely its value, which is no argument and may be a secret.
            var name = words[i].Split('=', ':', ' ')[0];
            var takesValue = RefuseFlag(name) && name == words[i];
            if (takesValue && words.ElementAtOrDefault(i + 1) is [not '-', ..] next
                && args.ElementAtOrDefault(args.IndexOf(name) + 1) == next)
            {
                i++;
            }
        }

        var shape = verb.Arguments;
        if (arguments.Count < shape?.Min)
        {
            problems.Add($"{verb.Name} needs {shape.Usage}, as in: {verb.Examples[0]}");
        }
        else if (arguments.Count > (shape?.Max ?? 0))
        {
            problems.Add(
                $"{verb.Name} takes {shape?.Usage ?? "no arguments"}, "
                    + $"so \"{UrlSecrets.Hide(arguments[shape?.Max ?? 0])}\" is one too many.");
        }

        return arguments;
    }

    /// <returns>Whether the flag that was probably meant takes a value.</returns>
    private bool RefuseFlag(string name)
    {
        if (known.FirstOrDefault(setting => setting.Flag == name || setting.Aliases.Contains(name)) is { } other)
        {
            problems.Add(
                settings.Contains(other)
                    ? $"{name} has a value that it cannot take. Write it alone."
                    : $"{verb.Name} does not take {name}.");
            return other.Implied is null;
        }

        var nearest = NearestName.Find(name, settings.SelectMany(setting => setting.Aliases.Prepend(setting.Flag)).Append("--help"));
        problems.Add(MissingClusterHint.Explain(name) ?? $"{verb.Name} has no flag {name}. Did you mean {nearest}?");
        var meant = settings.FirstOrDefault(setting => setting.Flag == nearest || setting.Aliases.Contains(nearest));
        if (meant is not null)
        {
            problems.Refused.Add(meant);
        }

        return meant is not Setting<bool> || MissingClusterHint.Explain(name) is not null;
    }
}
