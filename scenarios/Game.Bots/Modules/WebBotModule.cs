using System.Net.Http.Json;

namespace Game.Bots;

/// <summary>The game's web site, over REST.</summary>
public interface IWebBotModule : IBotModule
{
    /// <summary>Makes an account, and keeps its token for later requests.</summary>
    Task<PlayerId> SignUp(string name, string password);

    Task<WebUser> GetUser(PlayerId player);
}

public sealed record WebUser(long Id, string Name, string Motto);

internal sealed class WebBotModule(BotRuntime runtime, BotConnection connection) : BotClientModuleBase<HttpClient>(runtime), IWebBotModule
{
    public async Task<PlayerId> SignUp(string name, string password)
    {
        using var response = await Client.PostAsJsonAsync("/users", new { name, password });
        var account = await Read<NewAccount>(response);
        connection.Token = account.AccessToken;
        return new PlayerId { Value = account.Id };
    }

    public async Task<WebUser> GetUser(PlayerId player)
    {
        using var response = await Client.GetAsync($"/users/{player.Value}");
        return await Read<WebUser>(response);
    }

    private static async Task<T> Read<T>(HttpResponseMessage response) =>
        await response.EnsureSuccessStatusCode().Content.ReadFromJsonAsync<T>() ?? throw new HttpRequestException("The reply is null.");

    private sealed record NewAccount(long Id, string AccessToken);
}
