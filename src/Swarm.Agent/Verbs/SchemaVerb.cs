using Swarm.Agent.CommandLine;
using Swarm.Agent.Planning;

namespace Swarm.Agent.Verbs;

/// <summary>Prints the schema of this app's configuration file.</summary>
internal sealed class SchemaVerb : Verb
{
    public override string Name => "schema";

    public override string Description => "Print the JSON schema of swarm.json, with this agent's scenarios and options, for an editor.";

    public override IReadOnlyList<string> Examples => ["schema > swarm.schema.json"];

    public override int Run(Invocation invocation)
    {
        invocation.Terminal.WriteLine(ConfigSchema.Write(invocation.App));
        return 0;
    }
}
