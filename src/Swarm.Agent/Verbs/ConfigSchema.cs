using System.Text.Json.Nodes;
using Swarm.Agent.Catalog;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Results;

namespace Swarm.Agent.Verbs;

/// <summary>Writes the JSON schema of <c>swarm.json</c> from the settings themselves, so that the two cannot drift apart.</summary>
internal static class ConfigSchema
{
    public static string Write(AppDefinition app)
    {
        var settings = ConfigFile.SettingsOf(app.Settings);
        var scenarios = Named(Reference("scenario"), "Each scenario's own plan, options and thresholds, by its name.");
        foreach (var scenario in new ScenarioCatalog(app.ScenarioTypes).All)
        {
            (scenarios["properties"] ??= new JsonObject())[scenario.Name] = OfScenario(scenario);
        }

        var definitions = new JsonObject(settings.Select(setting => Member(setting.Key, Of(setting))))
        {
            ["scenario"] = Block(PlanSettings.OfScenario),
            [ConfigFile.ScenariosKey] = scenarios,
        };
        var sections = Member(ConfigFile.ScenariosKey, Reference(ConfigFile.ScenariosKey));
        var environments = Named(Block(settings, sections), "Blocks that --env lays over the rest of the file, by name.");
        var root = Block(
            settings,
            Member(ConfigFile.ScenariosKey, Reference(ConfigFile.ScenariosKey)),
            Member(ConfigFile.EnvironmentsKey, environments),
            Member(ConfigFile.SchemaKey, Typed("string")));
        root.Insert(0, ConfigFile.SchemaKey, "http://json-schema.org/draft-07/schema#");
        root.Insert(1, "title", ConfigFile.DefaultName);
        root["allowComments"] = true;
        root["allowTrailingCommas"] = true;
        root["definitions"] = definitions;
        return root.ToJsonString(ResultJson.Indented);
    }

    private static JsonObject OfScenario(ScenarioInfo scenario)
    {
        var options =
            new JsonObject(scenario.Options.Select(option => Member(option.Name, new JsonObject { ["description"] = option.Description })));
        var own = new JsonObject { [PlanSettings.Set.Key] = new JsonObject { ["properties"] = options, ["additionalProperties"] = false } };
        return new JsonObject { ["allOf"] = new JsonArray(Reference("scenario")), ["properties"] = own };
    }

    private static JsonObject Of(Setting setting)
    {
        var value = setting switch
        {
            Setting<bool> => Typed("boolean"),
            Setting<int?> or Setting<long?> when setting.ValueName.EndsWith('N') => Typed("integer"),
            { Implied: not null } => Typed("string", "integer", "boolean"),
            _ when setting == PlanSettings.Set => [],
            _ => Typed("string"),
        };
        var schema = setting.Shape switch
        {
            SettingShape.List => new JsonObject { ["type"] = "array", ["items"] = value },
            SettingShape.Map => new JsonObject { ["type"] = "object", ["additionalProperties"] = value },
            _ => value,
        };
        schema["description"] = setting.Description;
        return schema;
    }

    private static JsonObject Block(IReadOnlyList<Setting> settings, params KeyValuePair<string, JsonNode?>[] more)
    {
        var members = settings.Select(setting => Member(setting.Key, Reference(setting.Key))).Concat(more);
        if (settings.Contains(TransportSettings.Targets))
        {
            var target = new JsonObject { ["type"] = "string", ["description"] = "The backend's URL." };
            members = members.Prepend(Member(TransportSettings.Targets.Name, target));
        }

        return new JsonObject { ["type"] = "object", ["properties"] = new JsonObject(members), ["additionalProperties"] = false };
    }

    private static JsonObject Named(JsonNode value, string description) =>
        new() { ["type"] = "object", ["description"] = description, ["additionalProperties"] = value };

    private static JsonObject Typed(params string[] types) =>
        new() { ["type"] = types is [var only] ? only : new JsonArray([.. types.Select(type => (JsonNode)type)]) };

    private static JsonObject Reference(string name) => new() { ["$ref"] = "#/definitions/" + name };

    private static KeyValuePair<string, JsonNode?> Member(string name, JsonNode value) => new(name, value);
}
