using System.Collections.Concurrent;
using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using Libraries.Scenarios.Mqtt;
using MQTTnet;
using MQTTnet.Exceptions;
using MQTTnet.Protocol;

namespace Game.Tests.ClientLibraries;

/// <summary>MQTTnet's client, wrapped and relayed, against a broker that logs each packet. It needs <c>mosquitto</c> on the PATH.</summary>
[Explicit, Category("External"), NonParallelizable, FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
public sealed class MosquittoTests
{
    private ConcurrentQueue<string> _log;
    private DirectoryInfo _folder;
    private Process _broker;
    private Uri _address;

    [SetUp]
    public async Task StartBroker()
    {
        using (var free = new TcpListener(IPAddress.Loopback, 0))
        {
            free.Start();
            (_folder, _address, _log) = (Directory.CreateTempSubdirectory("swarm-mqtt"), new($"tcp://{free.LocalEndpoint}"), new());
        }

        var (settings, rights) = (Path.Combine(_folder.FullName, "mosquitto.conf"), Path.Combine(_folder.FullName, "acl"));
        await File.WriteAllTextAsync(rights, "topic readwrite rooms/#\n");
        await File.WriteAllTextAsync(settings, $"""
            user {Environment.UserName}
            listener {_address.Port} 127.0.0.1
            allow_anonymous true
            acl_file {rights}
            set_tcp_nodelay true
            log_type all

            """);
        _broker = Process.Start(new ProcessStartInfo("mosquitto", ["-c", settings]) { RedirectStandardError = true });
        _broker.ErrorDataReceived += (_, line) => _log.Enqueue(line.Data ?? "");
        _broker.BeginErrorReadLine();
        await Assert.ThatAsync(() => Task.FromResult(Logged(" running")), Is.EqualTo(1).After(30).Seconds.PollEvery(20));
    }

    [TearDown]
    public void StopBroker()
    {
        _broker.Kill();
        _broker.Dispose();
        _folder.Delete(recursive: true);
    }

    [TestCase("")]
    [TestCase(" --latency 20ms")]
    public async Task Swarms_counts_equal_the_brokers(string faults)
    {
        var run = await LibraryRun.Of(_address, $"MqttChat -u 3 -i 12{faults}");

        Assert.That(run.ExitCodeApartFromStalls, Is.Zero, run.Reasons);
        Assert.That(
            run.Counts(OperationKind.Connect, OperationKind.Call, OperationKind.Push)
                .Select(row => row.Replace("MqttClient/", "", StringComparison.Ordinal)),
            Is.EquivalentTo(
            [
                "connect tcp 24", "ConnectAsync 24", "SubscribeAsync 12", "PublishAsync 12", "ApplicationMessageReceivedAsync 12",
                "DisconnectAsync 24",
            ]));
        string[] packets =
            ["New connection", "Sending CONNACK", "Received SUBSCRIBE", "Received PUBLISH", "Sending PUBLISH", "Received DISCONNECT"];
        await Assert.ThatAsync(
            () => Task.FromResult(packets.Select(Logged)), Is.EqualTo([24, 24, 12, 12, 12, 24]).After(10).Seconds.PollEvery(20));
    }

    [Test]
    public async Task Latency_is_added_once_and_is_set_apart_from_the_brokers_time()
    {
        var run = await LibraryRun.Of(_address, "MqttChat -u 2 -i 4 --latency 200ms");

        Assert.That(run.ExitCodeApartFromStalls, Is.Zero, run.Reasons);
        Assert.That(run.InjectedMs("MqttClient/PublishAsync"), Is.InRange(195, 290));
        Assert.That(run["MqttClient/PublishAsync"].P50Ms, Is.LessThan(100));
    }

    [Test]
    public async Task A_refusal_and_a_caught_error_fail_the_run_and_have_their_calls_in_the_story()
    {
        var run = await LibraryRun.Of(_address, "Trespass -i 1", app => app.AddScenario<Trespass>());

        Assert.That((run.ExitCodeApartFromStalls, run["MqttClient/PublishAsync"].Errors), Is.EqualTo((1, 2)));
        Assert.That(run.Stories, Does.Contain("MqttClient/ConnectAsync").And.Contain("staff/plans").And.Contain("NotAuthorized"));
    }

    private int Logged(string words) => _log.Count(line => line.Contains(words, StringComparison.Ordinal));

    internal sealed class Trespass : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var player = Spawn<MqttBot>();
            await player.Connect();
            await player.Client.PublishStringAsync("staff/plans", "hello", MqttQualityOfServiceLevel.AtLeastOnce);
            await player.Client.DisconnectAsync();
            await Assert.CatchAsync<MqttCommunicationException>(() => player.Client.PublishStringAsync("rooms/hall", "too late"));
        }
    }
}
