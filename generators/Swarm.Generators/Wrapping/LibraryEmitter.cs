using Swarm.Generators.Proxies;

namespace Swarm.Generators.Wrapping;

/// <summary>Writes the proxy of a library's interface. Its members are implemented explicitly, as a module's are.</summary>
internal static class LibraryEmitter
{
    private const string Tasks = "global::System.Threading.Tasks";

    public static string Emit(LibraryModel library)
    {
        var members = library.Members.Select((member, index) => member switch
        {
            LibraryMethod method => Method(library, method),
            LibraryProperty property => Property(property),
            _ => Event((LibraryEvent)member, index),
        });
        var events = library.Members.Select((member, index) => member is LibraryEvent raised ? Listen(library, raised, index) : "");
        return $$"""
            {{ProxyEmitter.Heading}}
            file sealed class {{library.Name}}Proxy : global::Swarm.CompilerServices.WrappedLibrary, {{library.Interface}}
            {
                private readonly {{library.Interface}} _library;

                private {{library.Name}}Proxy({{library.Interface}} library, global::Swarm.BotRuntime runtime)
                    : base(runtime)
                {
                    _library = library;{{string.Concat(events)}}
                }

                [global::System.Runtime.CompilerServices.ModuleInitializer]
                internal static void Register() =>
                    Register<{{library.Interface}}>(static (library, runtime) => new {{library.Name}}Proxy(library, runtime));

            {{string.Join("\n\n", members)}}
            }

            """;
    }

    private static string Property(LibraryProperty property)
    {
        var isIndexer = property.Parameters.Count > 0;
        var name = isIndexer ? $"this[{Declare(property)}]" : $"@{property.Name}";
        var access = Target(property) + (isIndexer ? $"[{Pass(property)}]" : $".@{property.Name}");
        var get = property.CanGet ? $" get => {(property.IsByReference ? "ref " : "")}{access};" : "";
        return $"    {property.Type} {property.Interface}.{name} {{{get}{(property.CanSet ? $" set => {access} = value;" : "")} }}";
    }

    private static string Method(LibraryModel library, LibraryMethod method)
    {
        var name = $"@{method.Name}{method.TypeParameters}";
        var heading = $"    {method.ReturnType} {method.Interface}.{name}({Declare(method)}){method.Constraints}";
        var (row, direct) = ($"\"{library.Name}/{method.Name}\"", $"{Target(method)}.{name}({Pass(method)})");
        if (method.Shape is not (ReturnShape.Task or ReturnShape.ValueTask))
        {
            var body = method.Shape switch
            {
                ReturnShape.Reference => $"ref {direct}",
                ReturnShape.Stream => $"Stream({row}, {direct})",
                _ => direct,
            };
            return $"{heading} =>\n        {body};";
        }

        // The call's own token takes the place of the caller's, and fires with it.
        var parameters = method.Parameters.ToList();
        var token = parameters.FindIndex(static parameter => parameter.Role is ParameterRole.Token or ParameterRole.OptionalToken);
        var cancellation = token < 0 ? "default" : $"arg{token}{(parameters[token].Role == ParameterRole.Token ? "" : " ?? default")}";
        var arguments = string.Join(", ", parameters.Select((_, index) => index == token ? "token" : $"kept{index}"));
        var isValueTask = method.Shape == ReturnShape.ValueTask;
        var call = $"Runtime.Call{(method.Result is null ? "" : $"<{method.Result}>")}({row}, "
            + $"token => {Target(method)}.{name}({arguments}){(isValueTask ? ".AsTask()" : "")}, "
            + $"{Message(method, isNamed: true)}, {cancellation})";
        return $$"""
            {{heading}}
                {
                    {{Keep(method)}}
                    return {{(isValueTask ? $"new({call})" : call)}};
                }
            """;
    }

    private static string Event(LibraryEvent raised, int index) => $$"""
            private readonly global::Swarm.CompilerServices.WrappedEvent<{{raised.Type}}> _event{{index}};

            event {{raised.Type}} {{raised.Interface}}.@{{raised.Name}}
            {
                add => _event{{index}}.Add(value);
                remove => _event{{index}}.Remove(value);
            }
        """;

    private static string Listen(LibraryModel library, LibraryEvent raised, int index)
    {
        var message = Message(raised, isNamed: false);
        var invoke = $"handler => handler({string.Join(", ", raised.Parameters.Select(static (_, index) => $"kept{index}"))})";
        var raise = raised.Shape switch
        {
            ReturnShape.Task => $"return wrapped.RaiseAndWait({message}, {invoke});",
            ReturnShape.ValueTask => $"return new {Tasks}.ValueTask(wrapped.RaiseAndWait({message}, {invoke}.AsTask()));",
            _ => $"wrapped.Raise({message}, {invoke});",
        };
        return $$"""

                    _event{{index}} = new(
                        runtime,
                        "{{library.Name}}/{{raised.Name}}",
                        listener => {{Target(raised)}}.@{{raised.Name}} += listener,
                        listener => {{Target(raised)}}.@{{raised.Name}} -= listener,
                        static wrapped => ({{Declare(raised)}}) => { {{Keep(raised)}} {{raise}} });
            """;
    }

    // The names of a request's parameters say which of them are secret. An event with one argument is that argument.
    private static string Message(LibraryMember member, bool isNamed)
    {
        var data = member.Parameters.Select(static (parameter, index) => (parameter.Name, parameter.Role, Value: $"kept{index}"))
            .Where(static parameter => parameter.Role == ParameterRole.Data).ToList();
        return data.Count == 0 ? "null"
            : data.Count == 1 && !isNamed ? data[0].Value
            : $"new {{ {string.Join(", ", data.Select(static parameter => $"@{parameter.Name} = {parameter.Value}"))} }}";
    }

    // A lambda cannot capture an `in` parameter.
    private static string Keep(LibraryMember member) =>
        string.Join(" ", member.Parameters.Select(static (_, index) => $"var kept{index} = arg{index};"));

    private static string Target(LibraryMember member) => $"(({member.Interface})_library)";

    private static string Declare(LibraryMember member) =>
        string.Join(", ", member.Parameters.Select(static (parameter, index) => $"{parameter.Declaration} arg{index}"));

    private static string Pass(LibraryMember member) =>
        string.Join(", ", member.Parameters.Select(static (parameter, index) => $"{parameter.Modifier}arg{index}"));
}
