using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using Etcdserverpb;
using Google.Protobuf;
using Microsoft.Extensions.DependencyInjection;

namespace Swarm.Transport.Tests.External;

/// <summary>Native gRPC against a server written in Go. It needs <c>etcd</c> on the PATH.</summary>
[Explicit, Category("External")]
public sealed class EtcdTests
{
    private DirectoryInfo _data;
    private Process _etcd;
    private int _port;

    [SetUp]
    public async Task StartEtcd()
    {
        (_data, (_port, var peerPort)) = (Directory.CreateTempSubdirectory("swarm-etcd"), FreePorts());
        var (clients, peers) = ($"http://127.0.0.1:{_port}", $"http://127.0.0.1:{peerPort}");
        string[] arguments =
        [
            "--data-dir", _data.FullName, "--listen-client-urls", clients, "--advertise-client-urls", clients, "--listen-peer-urls", peers,
            "--initial-advertise-peer-urls", peers, "--initial-cluster", $"default={peers}",
        ];
        var serving = new TaskCompletionSource();
        _etcd = Process.Start(new ProcessStartInfo("etcd", arguments) { RedirectStandardError = true });
        _etcd.ErrorDataReceived += (_, line) =>
        {
            if (line.Data?.Contains("ready to serve client requests", StringComparison.Ordinal) != false)
            {
                serving.TrySetResult();
            }
        };
        _etcd.BeginErrorReadLine();
        await serving.Task.Soon();
    }

    [TearDown]
    public async Task StopEtcd()
    {
        _etcd.Kill();
        await _etcd.WaitForExitAsync();
        _etcd.Dispose();
        _data.Delete(recursive: true);
    }

    [Test]
    public async Task One_bots_put_reaches_another_bots_watch_as_a_push()
    {
        await using var services = new ServiceCollection()
            .AddSwarmBots()
            .AddSwarmTransport(new Uri($"grpc://127.0.0.1:{_port}"))
            .BuildServiceProvider();
        await using var writer = services.SpawnBot<EtcdBot>("writer");
        await using var watcher = services.SpawnBot<EtcdBot>("watcher");
        await watcher.Watch("motd");

        var pushed = watcher.Changes.ListenOnceUntil(change => change.Events.Count > 0).ThrowIfTimeout();
        await writer.Put("motd", "hello");

        Assert.That((await pushed).Events.Single().Kv.Value.ToStringUtf8(), Is.EqualTo("hello"));
    }

    private static (int, int) FreePorts()
    {
        using TcpListener one = new(IPAddress.Loopback, 0), other = new(IPAddress.Loopback, 0);
        one.Start();
        other.Start();
        return (((IPEndPoint)one.LocalEndpoint).Port, ((IPEndPoint)other.LocalEndpoint).Port);
    }

    public sealed class EtcdBot(BotRuntime runtime, CallInvoker invoker) : BotClientBase(runtime)
    {
        public StreamSubscription<WatchResponse> Changes { get; } = new(runtime);

        public async Task Watch(string key)
        {
            var call = new Watch.WatchClient(invoker).Watch();
            await call.RequestStream.WriteAsync(new() { CreateRequest = new() { Key = ByteString.CopyFromUtf8(key) } });
            await Changes.Start(call);
        }

        public async Task Put(string key, string value) =>
            await new KV.KVClient(invoker).PutAsync(new() { Key = ByteString.CopyFromUtf8(key), Value = ByteString.CopyFromUtf8(value) });
    }
}
