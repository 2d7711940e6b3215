// The code of docs/first-scenario.md. .ci/check-packages adds it to a project made from the template, and runs it.
using System.Net.Http.Json;

namespace MyGame.Load;

public sealed record User(long Id, string Name);

public interface IUsersModule : IBotModule
{
    Task<long> SignUp(string name);

    Task<User?> Find(long id);
}

internal sealed class UsersModule(BotRuntime runtime, BotConnection connection) : BotClientModuleBase<HttpClient>(runtime), IUsersModule
{
    public async Task<long> SignUp(string name)
    {
        using var response = await Client.PostAsJsonAsync("/users", new { name, password = "only-for-tests" });
        var account = await response.EnsureSuccessStatusCode().Content.ReadFromJsonAsync<Account>();
        connection.Token = account!.AccessToken;
        return account.Id;
    }

    public Task<User?> Find(long id) => Client.GetFromJsonAsync<User>($"/users/{id}");

    private sealed record Account(long Id, string AccessToken);
}

public sealed class Visitor(BotRuntime runtime) : BotClientBase(runtime)
{
    public IUsersModule Users { get; } = runtime.AddModule<IUsersModule, UsersModule>();
}

public sealed class SignUp : ScenarioBase
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var visitor = Spawn<Visitor>();
        var name = $"bot-{Guid.NewGuid():N}";

        var id = await visitor.Users.SignUp(name);

        Assert.That(await visitor.Users.Find(id), Is.EqualTo(new User(id, name)));
    }
}

public sealed class SignUpTests
{
    [Test]
    public Task A_new_user_can_be_found() => Program.App.Test<SignUp>();
}
