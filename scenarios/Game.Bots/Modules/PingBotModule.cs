using Google.Protobuf;

namespace Game.Bots;

public interface IPingBotModule : IBotModule
{
    /// <summary>Sends 64 bytes and waits for their echo. It needs a connection, but no login.</summary>
    Task<PingMessage> Send();
}

internal sealed class PingBotModule(BotRuntime runtime) : BotClientModuleBase<PingService.PingServiceClient>(runtime), IPingBotModule
{
    private static readonly PingMessage Message = new() { Payload = ByteString.CopyFrom(new byte[64]) };

    public Task<PingMessage> Send() => Client.PingAsync(Message).ResponseAsync;
}
