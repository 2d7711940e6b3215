using MQTTnet;

namespace Libraries.Scenarios.Mqtt;

/// <summary>A player with MQTTnet's client, which has no hook for its socket, and which returns a refusal rather than throw it.</summary>
public sealed class MqttBot(BotRuntime runtime, BotConnection connection) : BotClientBase(runtime)
{
    public IMqttClient Client { get; } = runtime.Wrap(runtime.Own(new MqttClientFactory().CreateMqttClient()));

    public static void CountRefusalsAsErrors(TransportOptions options) =>
        options.ClassifyReplies<MqttClientPublishResult>(result => result.IsSuccess ? null : $"{result.ReasonCode}");

    public async Task Connect() =>
        await Client.ConnectAsync(new MqttClientOptionsBuilder().WithConnectionUri(await connection.Relay(new(connection.Target))).Build());
}
