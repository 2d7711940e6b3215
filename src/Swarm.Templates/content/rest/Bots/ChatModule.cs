using System.Net.Http.Json;

namespace MyGame.Load;

public sealed record ChatMessage(long SenderId, string Text);

// What a scenario can do with one feature of the game, and see of it. Swarm times each method, under a name such as Chat.Login.
public interface IChatModule : IBotModule
{
    long PlayerId { get; }

    Task Login();

    Task Whisper(long recipientId, string text);

    Task<ChatMessage[]> TakeMessages();
}

// Client is an ordinary HttpClient, with this bot's own connections and cookies. Each request also has a row, such as "POST /login".
internal sealed class ChatModule(BotRuntime runtime, BotConnection connection) : BotClientModuleBase<HttpClient>(runtime), IChatModule
{
    public long PlayerId { get; private set; }

    public async Task Login()
    {
        var session = await Post<Session>("login");
        PlayerId = session.PlayerId;

        // Every later request carries it, as "Authorization: Bearer TOKEN".
        connection.Token = session.Token;
    }

    public async Task Whisper(long recipientId, string text)
    {
        using var response = await Client.PostAsJsonAsync($"players/{recipientId}/whispers", new { text });
        response.EnsureSuccessStatusCode();
    }

    public Task<ChatMessage[]> TakeMessages() => Post<ChatMessage[]>("inbox/take");

    // A path with no leading slash is relative to the target, so a target such as https://HOST/api/v2 keeps its prefix.
    private async Task<T> Post<T>(string path)
    {
        using var response = await Client.PostAsync(path, content: null);
        return await response.EnsureSuccessStatusCode().Content.ReadFromJsonAsync<T>()
            ?? throw new InvalidDataException($"The answer to {path} is null.");
    }

    private sealed record Session(long PlayerId, string Token);
}
