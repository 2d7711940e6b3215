using System.Buffers;
using System.Text.Json;
using Google.Protobuf;
using Google.Protobuf.Reflection;
using Grpc.Core;
using Swarm.Transport;

namespace Game.Bots;

/// <summary>
/// Lets the same bots play against a backend with an envelope of its own: JSON text with numeric opcodes, no end of stream, and
/// pushes that name no call. Turn it on with <c>options.Codec = _ => new JsonOpcodeCodec()</c>.
/// <code>
/// request  {"op": 4, "seq": 7, "token": "...", "body": {"invitee": {"value": "2"}}}
/// reply    {"op": 4, "seq": 7, "body": {"groupId": "1"}}   or   {"op": 4, "seq": 7, "error": "GROUP_FULL"}
/// push     {"op": 3, "body": {"inviteReceived": {...}}}
/// </code>
/// </summary>
public sealed class JsonOpcodeCodec : IFrameCodec
{
    private static readonly JsonParser Parser = new(JsonParser.Settings.Default.WithIgnoreUnknownFields(true));

    private static readonly Dictionary<int, MethodDescriptor> Methods = new()
    {
        [1] = AccountService.Descriptor.FindMethodByName("Login"),
        [2] = AccountService.Descriptor.FindMethodByName("RenewToken"),
        [3] = GroupService.Descriptor.FindMethodByName("Subscribe"),
        [4] = GroupService.Descriptor.FindMethodByName("SendGroupInvite"),
        [5] = GroupService.Descriptor.FindMethodByName("AcceptGroupInvite"),
        [6] = GroupService.Descriptor.FindMethodByName("LeaveGroup"),
    };

    private static readonly Dictionary<string, int> Opcodes = Methods.ToDictionary(entry => PathOf(entry.Value), entry => entry.Key);

    public bool SendsText => true;

    public void Encode(in OutgoingFrame frame, IBufferWriter<byte> output)
    {
        // This protocol cannot cancel a call or stream requests.
        if (frame is not { Step: CallStep.Start, Message: IMessage request })
        {
            return;
        }

        if (!Opcodes.TryGetValue(frame.Method.FullName, out var opcode))
        {
            throw new NotSupportedException($"{frame.Method.FullName} has no opcode.");
        }

        using var json = new Utf8JsonWriter(output);
        json.WriteStartObject();
        json.WriteNumber("op", opcode);
        json.WriteNumber("seq", frame.CallId);
        json.WriteString("token", frame.Token);
        json.WritePropertyName("body");
        json.WriteRawValue(JsonFormatter.Default.Format(request));
        json.WriteEndObject();
    }

    public IncomingFrame Decode(ReadOnlyMemory<byte> frame)
    {
        using var document = JsonDocument.Parse(frame);
        var json = document.RootElement;
        if (!Methods.TryGetValue(json.GetProperty("op").GetInt32(), out var method))
        {
            // A heartbeat, or a feature that the bots do not play.
            return default;
        }

        if (!json.TryGetProperty("seq", out var sequence))
        {
            return IncomingFrame.ParsedPush(PathOf(method), BodyOf(json, method));
        }

        var callId = sequence.GetInt64();
        if (json.TryGetProperty("error", out var error))
        {
            return IncomingFrame.End(callId, StatusOf(error.GetString() ?? ""));
        }

        return method.IsServerStreaming ? IncomingFrame.Accepted(callId) : IncomingFrame.ParsedReply(callId, BodyOf(json, method));
    }

    private static string PathOf(MethodDescriptor method) => $"/{method.Service.FullName}/{method.Name}";

    private static IMessage BodyOf(JsonElement json, MethodDescriptor method) =>
        Parser.Parse(json.GetProperty("body").GetRawText(), method.OutputType);

    private static Status StatusOf(string error) => error switch
    {
        "BAD_TOKEN" => new(StatusCode.Unauthenticated, error),
        "GROUP_FULL" => new(StatusCode.ResourceExhausted, error),
        _ => new(StatusCode.Unknown, error),
    };
}
