using System.Buffers;
using System.Net.Http.Json;
using System.Text.Json.Nodes;
using MessagePack;

namespace Libraries.Scenarios.Colyseus;

/// <summary>A player of a Colyseus room. It reserves a seat over HTTP, and takes it on a WebSocket.</summary>
public sealed class RoomBot(BotRuntime runtime, BotConnection connection) : BotClientBase(runtime)
{
    public async Task<MessageConnection<RoomMessage, RoomMessage>> Join(string name, object options)
    {
        using var response = await connection.Http.PostAsJsonAsync($"/matchmake/joinOrCreate/{name}", options);
        var seat = (await response.Content.ReadFromJsonAsync<JsonNode>())!;
        var room = seat["room"] ?? throw new InvalidOperationException($"Colyseus gave no seat: {seat["error"]}");
        var address = $"ws{connection.Target["http".Length..]}/{room["processId"]}/{room["roomId"]}?sessionId={seat["sessionId"]}";
        return await connection.To(new Uri(address)).Open(new RoomCodec());
    }
}

public sealed record RoomMessage(string Type, JsonNode? Data = null);

/// <summary>A frame is one byte for its kind. In a room's own messages, the type and the data follow as MessagePack.</summary>
public sealed class RoomCodec : MessageCodec<RoomMessage, RoomMessage>
{
    private const byte JoinRoom = 10, Error = 11, RoomData = 13;
    private static readonly RoomMessage Joined = new("(joined)");

    public override string NameOfSend(RoomMessage message) => $"room/{message.Type}";

    public override string NameOfPush(RoomMessage message) => $"room/{message.Type}";

    public override RoomMessage? Answer(RoomMessage message) => message == Joined ? Joined : null;

    public override void Encode(RoomMessage message, IBufferWriter<byte> output) => output.Write<byte>(message == Joined
        ? [JoinRoom]
        : [RoomData, .. MessagePackSerializer.Serialize(message.Type), .. MessagePackSerializer.ConvertFromJson(Json(message.Data))]);

    public override RoomMessage Decode(ReadOnlyMemory<byte> frame) => frame.Span[0] switch
    {
        JoinRoom => Joined,
        RoomData => new(MessagePackSerializer.Deserialize<string>(frame[1..], out var typeBytes), Parse(frame[(1 + typeBytes)..])),
        var other => new(other == Error ? "(error)" : "(state)"),
    };

    private static string Json(JsonNode? data) => data?.ToJsonString() ?? "null";

    private static JsonNode? Parse(ReadOnlyMemory<byte> data) =>
        data.IsEmpty ? null : JsonNode.Parse(MessagePackSerializer.ConvertToJson(data));
}
