using System.Text.RegularExpressions;
using Google.Protobuf.Reflection;

namespace Swarm.Templates.Scaffolding;

/// <summary>The user's services as C# sees them, and names for the new code that clash with none of theirs.</summary>
internal sealed partial class Api
{
    private static readonly string[] ProjectClasses = ["Program", "ScenarioTests", "ExampleServer", "CallEveryMethod"];
    private static readonly string[] ObjectMembers = ["Equals", "GetHashCode", "GetType", "ToString"];

    private readonly Dictionary<string, ApiType> _messages;
    private readonly ILookup<string, string> _declared;
    private readonly HashSet<string> _otherMeanings;

    public Api(IReadOnlyList<FileDescriptorProto> files, string projectNamespace)
    {
        _messages = files
            .SelectMany(file => Messages(file.MessageType, NamespaceOf(file), file.Package == "" ? "." : $".{file.Package}.", ""))
            .ToDictionary();
        _declared = files.SelectMany(TopLevelNames).ToLookup(name => name);
        _otherMeanings = [.. ProjectClasses, .. files.Select(NamespaceOf).Append(projectNamespace).SelectMany(name => name.Split('.'))];

        var classes = new UniqueNames([.. _otherMeanings, .. _declared.Select(name => name.Key)]);
        Bot = classes.Take("Player", "PlayerBot");
        var properties = new UniqueNames([Bot, "Connection", "Name", "Network", "Runtime", .. ObjectMembers]);
        Services =
        [
            .. from file in files
               from service in file.Service
               where service.Method.Count > 0
               let name = PascalCase(service.Name)
               let property = properties.Take(ServiceSuffix().Replace(name, ""), name, $"{name}Api")
               select new Service(
                   new(NamespaceOf(file), service.Name),
                   property,
                   classes.Take($"{property}Module"),
                   classes.Take($"{property}Stub"),
                   MethodsOf(service)),
        ];
    }

    /// <summary>The bot's class.</summary>
    public string Bot { get; }

    public IReadOnlyList<Service> Services { get; }

    public bool Declares(string name) => _declared.Contains(name);

    /// <summary>Whether the name of a class that the API declares could also mean another class, or a namespace.</summary>
    public bool IsAmbiguous(string name) => _declared[name].Count() > 1 || _otherMeanings.Contains(name);

    private static string NamespaceOf(FileDescriptorProto file) => file.Options is { HasCsharpNamespace: true } options
        ? options.CsharpNamespace
        : string.Join('.', file.Package.Split('.').Select(PascalCase));

    // As protoc does it: "game_api" is GameApi, and "v1beta" is V1Beta.
    private static string PascalCase(string name) =>
        StartOfWord().Replace(name, letter => letter.Value.ToUpperInvariant()).Replace("_", "", StringComparison.Ordinal);

    private static IEnumerable<string> TopLevelNames(FileDescriptorProto file) =>
    [
        .. file.MessageType.Select(message => message.Name),
        .. file.EnumType.Select(choice => choice.Name),
        .. file.Service.Select(service => service.Name),
    ];

    private static IEnumerable<(string ProtoName, ApiType Type)> Messages(
        IEnumerable<DescriptorProto> messages, string inNamespace, string protoPrefix, string prefix) =>
        messages.SelectMany(message =>
            Messages(message.NestedType, inNamespace, $"{protoPrefix}{message.Name}.", $"{prefix}{message.Name}.Types.")
                .Prepend((protoPrefix + message.Name, new ApiType(inNamespace, prefix + message.Name))));

    private Method[] MethodsOf(ServiceDescriptorProto service)
    {
        var members = new UniqueNames(["Client", "Runtime", .. ObjectMembers]);
        return
        [
            .. from method in service.Method
               let name = members.Take(PascalCase(method.Name), $"Call{PascalCase(method.Name)}")
               select new Method(
                   method.Name,
                   name,
                   _messages[method.InputType],
                   _messages[method.OutputType],
                   method.ClientStreaming,
                   method.ServerStreaming ? members.Take($"{name}Pushes") : null),
        ];
    }

    [GeneratedRegex("(?<![A-Za-z])[a-z]")]
    private static partial Regex StartOfWord();

    [GeneratedRegex("(?<=.)Service$")]
    private static partial Regex ServiceSuffix();
}
