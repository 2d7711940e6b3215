using Swarm.Abstractions;
using Swarm.Agent.Catalog;
using Swarm.Agent.Configuration;
using Swarm.Agent.Redaction;
using Swarm.Results;

namespace Swarm.Agent.Planning;

/// <summary>Knows which values of a request are secret: takes them out before it is stored, and puts them back to run it again.</summary>
internal static class HiddenValues
{
    private static readonly string[] PlainHeaders =
        ["Accept", "Accept-Encoding", "Accept-Language", "Content-Type", "Host", "Origin", "User-Agent"];

    public static Secrets SecretsOf(RunRequest request, AppDefinition app, AgentServices services)
    {
        var (catalog, transport) = (new ScenarioCatalog(app.ScenarioTypes), services.Transport);
        var options = request.Plan.Scenarios.SelectMany(plan => catalog.Get(plan.Name).SecretsOf(plan.Options, services.Provider));
        IEnumerable<string> guesses =
        [
            .. TransportSettings.TargetsOf(transport).SelectMany(target => UrlSecrets.Of(target.Url)),
            .. transport.Proxy is { IsAbsoluteUri: true } proxy ? UrlSecrets.Of(proxy) : [],
            .. request.Settings.List(WatchSettings.Endpoints).SelectMany(UrlSecrets.Of),
            .. request.Settings.Values.Where(value => IsSecret(value, app)).Select(value => value.Text.Trim()),
            .. transport.Headers.Where(header => !IsPlainHeader(header.Key)).SelectMany(header => PartsOf(header.Value)),
        ];
        return new Secrets(options.Concat(guesses.Where(guess => guess.Length >= SecretText.ShortestGuess)));
    }

    public static RunRequest Hide(RunRequest request, AppDefinition app)
    {
        var catalog = new ScenarioCatalog(app.ScenarioTypes);
        var scenarios = request.Plan.Scenarios.Select(plan => plan with
        {
            Options = plan.Options.ToDictionary(
                option => option.Key, option => IsSecret(catalog.Get(plan.Name), option.Key) ? Secrets.Mask : option.Value),
        });
        var settings = request.Settings.Values.Select(value => value with
        {
            Text = IsSecret(value, app) ? Secrets.Mask
                : IsUrl(value) ? UrlSecrets.Hide(value.Text)
                : value.Text,
        });
        return new RunRequest(request.Plan with { Scenarios = [.. scenarios] }, new SettingValues([.. settings]));
    }

    /// <summary>The stored values, with hidden and transient ones taken from <paramref name="current"/>.</summary>
    public static SettingValues Restore(
        SettingValues stored, SettingValues current, SettingValues flags, AppDefinition app, Problems problems)
    {
        var settings = app.Settings.ToDictionary(setting => setting.Name);
        var values = new ValueCollector(problems);
        foreach (var value in stored.Values)
        {
            if (settings.GetValueOrDefault(value.Setting) is not { IsTransient: false } setting)
            {
                continue;
            }

            var isHidden = value.Text.Contains(Secrets.Mask, StringComparison.Ordinal);
            if ((isHidden ? current.Values.FirstOrDefault(given => MayStandFor(value, given, flags)) : value) is { } known)
            {
                values.AddEntry(setting, known.Key, known.Text, $"The stored {setting.Flag}");
            }
            else
            {
                problems.Add(Missing($"{setting.Flag} {(value.Key.Length > 0 ? value.Key : value.Text)}"));
            }
        }

        return values.Values.Under(
            new SettingValues([.. current.Values.Where(value => settings.GetValueOrDefault(value.Setting) is { IsTransient: true })]));
    }

    public static ScenarioPlan Restore(ScenarioPlan stored, ScenarioInfo scenario, SettingSources sources, Problems problems)
    {
        var current = OptionValues.Of(scenario, sources.Of(scenario));
        var options = OptionValues.Of(scenario, [sources.Layers[^1]]);
        foreach (var (key, text) in stored.Options)
        {
            if ((text == Secrets.Mask ? current.GetValueOrDefault(key) : text) is { } known)
            {
                options.TryAdd(key, known);
            }
            else
            {
                problems.Add(Missing($"{PlanSettings.Set.Flag} {key}"));
            }
        }

        return stored with { Options = options };
    }

    private static string Missing(string what) =>
        $"The run had {what}, which is secret and was not stored. Give it again: as a flag, as a variable or in {ConfigFile.DefaultName}.";

    private static bool IsSecret(ScenarioInfo scenario, string option) => scenario.FindOption(option) is { IsSecret: true };

    // Nothing declares the local backend's options, so their names have to tell.
    private static bool IsSecret(SettingValue value, AppDefinition app) =>
        OptionValues.IsForServer(value) ? IsSecretForServer(value.Key)
        : value.Setting == TransportSettings.Headers.Name ? !IsPlainHeader(value.Key)
        : app.Settings.Any(setting => setting.IsSecret && setting.Name == value.Setting);

    // In a message a key is mostly what something is looked up by, but a server's options are its signing and encryption keys.
    private static bool IsSecretForServer(string name) =>
        SecretNames.IsSecret(name) || name.Contains("key", StringComparison.OrdinalIgnoreCase);

    // The file's or a variable's target may be another backend altogether, which only a flag may aim a repro at.
    private static bool MayStandFor(SettingValue stored, SettingValue current, SettingValues flags) =>
        stored.HasSamePlace(current)
        && (!IsUrl(stored)
            || UrlSecrets.Hide(current.Text) == stored.Text
            || flags.Values.Any(stored.HasSamePlace));

    private static bool IsUrl(SettingValue value) =>
        value.Setting == TransportSettings.Targets.Name || value.Setting == TransportSettings.Proxy.Name
        || value.Setting == WatchSettings.Endpoints.Name;

    private static bool IsPlainHeader(string name) => PlainHeaders.Contains(name, StringComparer.OrdinalIgnoreCase);

    // A server may repeat only the token of "Bearer TOKEN", or one cookie's value.
    private static IEnumerable<string> PartsOf(string? header) =>
        (header ?? "").Split(';').Select(part => part.Trim().Split([' ', '='], 2)[^1]).Append(header ?? "");
}
