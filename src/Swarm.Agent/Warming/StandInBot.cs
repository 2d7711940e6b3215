using System.Buffers;
using System.Net.Http.Json;
using System.Text;
using Google.Protobuf;
using Google.Protobuf.WellKnownTypes;
using Grpc.Core;
using Swarm.Agent.Warming.Responders;
using Swarm.CompilerServices;

namespace Swarm.Agent.Warming;

/// <summary>The bot of a rehearsal. Its module, proxy and client are written as a user and the generators would write them.</summary>
internal sealed class StandInBot(BotRuntime runtime) : BotClientBase(runtime)
{
    // Any message would do that has text, numbers, bytes and other messages in it.
    private static readonly Field Hello = new()
    {
        Name = "hello",
        Number = 1,
        Packed = true,
        Options = { new Option { Name = "token", Value = new Any { Value = ByteString.CopyFrom(new byte[64]) } } },
    };

    static StandInBot() => ModuleProxy.Register<IPlayer>(static (module, proxy) => new PlayerProxy(module, proxy));

    internal interface IPlayer : IBotModule
    {
        Task Play(WirePath path);
    }

    public IPlayer Player => field ??= Runtime.AddModule<IPlayer, PlayerModule>();

    private sealed class PlayerProxy(IPlayer module, ModuleProxy proxy) : IPlayer
    {
        private static readonly ModuleMethod Method = new("Player.Play");

        public Task Play(WirePath path) => proxy.Call(Method, path, state => new ValueTask(module.Play(state))).AsTask();
    }

    private sealed class PlayerModule(BotRuntime runtime, BotConnection connection) : BotClientModuleBase<EchoClient>(runtime), IPlayer
    {
        public Task Play(WirePath path) => path switch
        {
            { IsRest: true } => Request(),
            { Traffic: Traffic.Messages } => Exchange(),
            { Traffic: Traffic.Streams } => Subscribe(),
            _ => Call(),
        };

        private async Task Call()
        {
            await Client.Echo(Hello);
            connection.Token = "the-token-of-a-rehearsal";
        }

        private async Task Subscribe()
        {
            await Call();
            var pushes = new StreamSubscription<Field>(Runtime);
            using var handler = pushes.Listen(static _ => { });
            var pushed = pushes.ListenOnceUntil(static _ => true).ThrowIfTimeout();
            await pushes.Start(Client.Watch(new Field { Name = Encoding.ASCII.GetString(Responder.Subscribe) }));
            await pushed;
            pushes.Stop();
        }

        private async Task Request()
        {
            await connection.Http.GetStringAsync("players/1");
            connection.Token = "the-token-of-a-rehearsal";
            using var body = JsonContent.Create(new Profile("hello", 1));

            // The responder reads only a body whose length it is told.
            await body.LoadIntoBufferAsync();
            using var response = await connection.Http.PostAsync("players", body);
            await response.EnsureSuccessStatusCode().Content.ReadFromJsonAsync<Profile>();
        }

        private async Task Exchange()
        {
            var room = await connection.Open(new Codec());
            var echoed = room.Messages.ListenOnceUntil(static _ => true).ThrowIfTimeout();
            await room.Send(Hello);
            await echoed;
            await room.Request(Hello, static _ => true);
            await room.Close();
        }
    }

    private sealed class EchoClient(CallInvoker invoker) : ClientBase(invoker)
    {
        private static readonly Marshaller<Field> Fields = Marshallers.Create(
            static (message, context) =>
            {
                context.SetPayloadLength(message.CalculateSize());
                message.WriteTo(context.GetBufferWriter());
                context.Complete();
            },
            static context => Field.Parser.ParseFrom(context.PayloadAsReadOnlySequence()));

        private static readonly Method<Field, Field> Unary = new(MethodType.Unary, "StandIn", nameof(Echo), Fields, Fields);
        private static readonly Method<Field, Field> Stream = new(MethodType.ServerStreaming, "StandIn", nameof(Watch), Fields, Fields);

        public AsyncUnaryCall<Field> Echo(Field request) => CallInvoker.AsyncUnaryCall(Unary, null, default, request);

        public AsyncServerStreamingCall<Field> Watch(Field request) => CallInvoker.AsyncServerStreamingCall(Stream, null, default, request);
    }

    private sealed record Profile(string Name, int Level);

    private sealed class Codec : MessageCodec<Field, Field>
    {
        public override void Encode(Field message, IBufferWriter<byte> output) => message.WriteTo(output);

        public override Field Decode(ReadOnlyMemory<byte> frame) => Field.Parser.ParseFrom(frame.Span);
    }
}
