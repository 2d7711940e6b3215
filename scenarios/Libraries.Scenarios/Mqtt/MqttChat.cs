using System.ComponentModel;
using MQTTnet;
using MQTTnet.Protocol;

namespace Libraries.Scenarios.Mqtt;

[Description("One player hears what another publishes. It needs an MQTT broker, such as --target tcp://127.0.0.1:1883.")]
public sealed class MqttChat : ScenarioBase
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var topic = $"rooms/{Guid.NewGuid():N}";
        var (ann, bob) = (Spawn<MqttBot>("ann"), Spawn<MqttBot>("bob"));
        List<string> heard = [];
        bob.Client.ApplicationMessageReceivedAsync += push =>
        {
            heard.Add(push.ApplicationMessage.ConvertPayloadToString());
            return Task.CompletedTask;
        };
        await Task.WhenAll(ann.Connect(), bob.Connect());
        await bob.Client.SubscribeAsync(topic);

        await ann.Client.PublishStringAsync(topic, "hello", MqttQualityOfServiceLevel.AtLeastOnce);
        await bob.WaitUntil(() => heard.Contains("hello"));
        await Task.WhenAll(ann.Client.DisconnectAsync(), bob.Client.DisconnectAsync());
    }
}
