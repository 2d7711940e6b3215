using System.Reflection;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Hosting;
using Swarm.Agent.Planning;
using Swarm.Agent.Redaction;
using Swarm.Results;

namespace Swarm.Agent.CommandLine;

/// <summary>Takes a command line to its verb, and whatever goes wrong to a message and an exit code.</summary>
internal sealed class CommandRunner(AppDefinition app, Terminal terminal, IReadOnlyDictionary<string, string> variables)
{
    private static readonly string[] HelpFlags = ["--help", "-h", "-?", "/?"];

    private Secrets _secrets = Secrets.None;

    public int Run(IReadOnlyList<string> args, CancellationToken interrupted)
    {
        try
        {
            var hadStray = false;
            using var strays = StrayExceptions.WatchBetweenRuns(notice =>
            {
                hadStray = true;
                terminal.Error(_secrets.Redact(notice.Text));
            });
            var exitCode = Dispatch(args, interrupted);
            return exitCode == 0 && hadStray ? (int)Verdict.Invalid : exitCode;
        }
        catch (UsageException refused)
        {
            refused.Problems.ToList().ForEach(terminal.Error);
            return UsageException.ExitCode;
        }
        catch (StoredResultException unreadable)
        {
            unreadable.Problems.ToList().ForEach(terminal.Error);
            return UsageException.ExitCode;
        }
        catch (OperationCanceledException) when (interrupted.IsCancellationRequested)
        {
            terminal.WriteLine("INTERRUPTED", Tone.Warning);
            return (int)Verdict.Interrupted;
        }
        catch (Exception error)
        {
            terminal.Error($"Swarm itself failed, so there is no verdict on the backend.\n{_secrets.Redact(error.ToString())}");
            return (int)Verdict.Invalid;
        }
    }

    /// <summary>Reads what follows the verb. Problems are left in the invocation.</summary>
    public Invocation Read(Verb verb, IReadOnlyList<string> args, CancellationToken interrupted)
    {
        var problems = new Problems();
        List<Setting> settings = [.. verb.FlagGroups(app).SelectMany(group => group.Settings)];
        List<Setting> known = [.. app.Settings.Union(app.All<Verb>().SelectMany(any => any.Flags))];
        var (arguments, flags) = new FlagReader(verb, settings, known, problems).Read(args);
        if (verb.RunsScenarios)
        {
            VariableReader.Strays(variables, known).ToList().ForEach(terminal.Warn);
        }

        return new Invocation
        {
            App = app,
            Terminal = terminal,
            Arguments = arguments,
            Flags = flags,
            Variables = VariableReader.Read(variables, settings, problems),
            Problems = problems,
            Interrupted = interrupted,
            SecretsFound = secrets => _secrets = secrets,
        };
    }

    private int Dispatch(IReadOnlyList<string> args, CancellationToken interrupted)
    {
        switch (args)
        {
            case []:
                terminal.Write(Help.OfApp(app, terminal.Width));
                return UsageException.ExitCode;
            case ["--version"]:
                var version = typeof(Verb).Assembly.GetCustomAttribute<AssemblyInformationalVersionAttribute>();
                terminal.WriteLine($"Swarm {version?.InformationalVersion}");
                return 0;
            case [var first, ..] when first == "help" || HelpFlags.Contains(first):
                terminal.Write(args.Count > 1 ? Help.OfVerb(app, Find(args[1]), terminal.Width) : Help.OfApp(app, terminal.Width));
                return 0;
        }

        var verb = Find(args[0]);
        if (args.Any(HelpFlags.Contains))
        {
            terminal.Write(Help.OfVerb(app, verb, terminal.Width));
            return 0;
        }

        var invocation = Read(verb, [.. args.Skip(1)], interrupted);
        if (!verb.RunsScenarios || invocation.Arguments.Count < verb.Arguments?.Min)
        {
            invocation.Problems.ThrowIfAny();
        }

        return verb.Run(invocation);
    }

    private Verb Find(string name) =>
        app.All<Verb>().FirstOrDefault(verb => verb.Name.Equals(name, StringComparison.OrdinalIgnoreCase))
            ?? throw new UsageException(NoVerb(name));

    private string NoVerb(string name)
    {
        var verbs = Verb.Listed(app).Select(verb => verb.Name);
        var isScenario = app.ScenarioTypes.Exists(type => type.Name.Equals(name, StringComparison.OrdinalIgnoreCase));
        return isScenario ? $"\"{name}\" is a scenario. Write run {name}."
            : name.StartsWith('-') ? $"The verb comes first: one of {string.Join(", ", verbs)}."
            : MissingClusterHint.Explain(name) ?? $"There is no verb \"{name}\".{Problems.Suggest(name, verbs)}";
    }
}
