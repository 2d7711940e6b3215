using System.Collections.Concurrent;
using System.Threading.Channels;
using Grpc.Core;

namespace MyGame.Load;

// An ordinary gRPC service. It trusts everyone: a player's token is their id.
internal sealed class ChatService : Chat.ChatBase
{
    private readonly ConcurrentDictionary<long, Channel<ChatMessage>> _inboxes = new();
    private long _lastPlayerId;

    public override Task<LoginReply> Login(LoginRequest request, ServerCallContext context)
    {
        var playerId = Interlocked.Increment(ref _lastPlayerId);
        return Task.FromResult(new LoginReply { PlayerId = playerId, Token = $"{playerId}" });
    }

    public override async Task Subscribe(SubscribeRequest request, IServerStreamWriter<ChatMessage> stream, ServerCallContext context)
    {
        var playerId = CallerOf(context);
        var inbox = _inboxes[playerId] = Channel.CreateBounded<ChatMessage>(100);
        try
        {
            // Tells the bot that its subscription stands, which is what Subscription.Start waits for.
            await context.WriteResponseHeadersAsync([]);
            await foreach (var message in inbox.Reader.ReadAllAsync(context.CancellationToken))
            {
                await stream.WriteAsync(message);
            }
        }
        finally
        {
            _inboxes.TryRemove(playerId, out _);
        }
    }

    public override async Task<WhisperReply> Whisper(WhisperRequest request, ServerCallContext context)
    {
        var inbox = _inboxes.GetValueOrDefault(request.RecipientId)
            ?? throw new RpcException(new Status(StatusCode.NotFound, $"Player {request.RecipientId} is offline."));
        await inbox.Writer.WriteAsync(new() { SenderId = CallerOf(context), Text = request.Text }, context.CancellationToken);
        return new WhisperReply();
    }

    private static long CallerOf(ServerCallContext context) =>
        long.TryParse(context.RequestHeaders.GetValue("authorization")?.Replace("Bearer ", ""), out var playerId)
            ? playerId
            : throw new RpcException(new Status(StatusCode.Unauthenticated, "Log in first."));
}
