using Swarm.Templates.Scaffolding;

// content/proto/swarm-scaffold.csproj starts this, in the folder .scaffold of the new project.
try
{
    var choices = File.ReadAllLines("choices.txt");
    var (backend, proto) = (choices[0], choices[1]);
    if (backend is not ("grpc" or "websocket"))
    {
        throw new InvalidDataException(
            $"A .proto file describes gRPC services, which --backend {backend} does not call. Use --backend grpc or websocket.");
    }

    var project = new NewProject(Path.GetFullPath(".."));
    var protoc = new Protoc(Variable("PROTOC"), Variable("PROTOC_IMPORTS"));
    var api = new Api(protoc.Import(Path.GetFullPath(proto, Variable("STARTED_IN")), project.PathOf("Protos")), project.Namespace);
    if (api.Services.Count == 0)
    {
        throw new InvalidDataException($"\"{proto}\" has no service with a method. Name the file that declares your services.");
    }

    project.Write(api);
    return 0;
}
catch (Exception error) when (error is InvalidDataException or IOException or UnauthorizedAccessException)
{
    Console.Error.WriteLine(error.Message);
    return 1;
}

static string Variable(string name) =>
    Environment.GetEnvironmentVariable(name) ?? throw new InvalidOperationException($"The variable {name} is not set.");
