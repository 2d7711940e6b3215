using System.IO.Compression;
using Google.Protobuf;

namespace Swarm.Transport.Tests.NativeGrpc;

/// <summary>The four cases for compression of gRPC's interop test description, under their own names, and what lies around them.</summary>
public sealed class CompressionTests
{
    private static readonly CallOptions Gzip = new([new("grpc-internal-encoding-request", "gzip")]);
    private static readonly WriteOptions Plain = new(WriteFlags.NoCompress);

    [Test]
    public async Task client_compressed_unary()
    {
        await using var bot = new TestBot("grpc");
        Task<byte[]> Call(bool expectsCompressed, CallOptions options) => bot.Connection.Invoker.AsyncUnaryCall(
            RawGrpc.Method(MethodType.Unary, "ExpectCompressed"), null, options, Request(271828, expectsCompressed)).ResponseAsync.Soon();

        Assert.That((await Call(true, default).Failure()).StatusCode, Is.EqualTo(StatusCode.InvalidArgument));
        byte[][] replies = [await Call(true, Gzip), await Call(false, default), await Call(false, Gzip.WithWriteOptions(Plain))];

        Assert.That(replies.Select(reply => BitConverter.ToInt32(reply)), Is.All.EqualTo(271828));
        Assert.That(bot.Calls.Select(call => call.BytesSent < 5000), Is.EqualTo(new[] { false, true, false, false }));
    }

    [Test]
    public async Task client_compressed_streaming()
    {
        await using var bot = new TestBot("grpc");
        var method = RawGrpc.Method(MethodType.ClientStreaming, "ExpectCompressed");
        using var probe = bot.Connection.Invoker.AsyncClientStreamingCall(method, null, default);
        await probe.RequestStream.WriteAsync(Request(27182, expectsCompressed: true));
        await probe.RequestStream.CompleteAsync();
        Assert.That((await probe.ResponseAsync.Failure()).StatusCode, Is.EqualTo(StatusCode.InvalidArgument));

        using var call = bot.Connection.Invoker.AsyncClientStreamingCall(method, null, Gzip);
        await call.RequestStream.WriteAsync(Request(27182, expectsCompressed: true));
        call.RequestStream.WriteOptions = Plain;
        await call.RequestStream.WriteAsync(Request(45904, expectsCompressed: false));
        await call.RequestStream.CompleteAsync();

        Assert.That(BitConverter.ToInt32(await call.ResponseAsync.Soon()), Is.EqualTo(73086));
    }

    [Test]
    public async Task server_compressed_unary([Values] bool compressed)
    {
        await using var bot = new TestBot("grpc", options => options.Compress = true);

        var answer = await bot.Call(new() { Body = Zeros(271828), Sizes = { 314159 }, Compressed = { compressed } });

        Assert.That((answer.Body, bot.Calls[0].BytesReceived < 314159), Is.EqualTo((Zeros(314159), compressed)));
    }

    [Test]
    public async Task server_compressed_streaming([Values("option", "header", "nothing")] string offeredBy)
    {
        await using var bot = new TestBot("grpc", options =>
        {
            options.Compress = offeredBy == "option";
            options.Headers[offeredBy == "header" ? "grpc-accept-encoding" : "x-other"] = "gzip";
        });

        var answers = await bot.Client.Download(new() { Sizes = { 31415, 92653 }, Compressed = { true, false } }).ResponseStream.ReadAll();

        Assert.That(answers.Select(answer => answer.Body), Is.EqualTo(new[] { Zeros(31415), Zeros(92653) }));
        Assert.That(
            bot.Of(OperationKind.Push).Select(push => push.BytesReceived < 31415), Is.EqualTo(new[] { offeredBy != "nothing", false }));
    }

    [Test]
    public async Task The_stock_server_reads_a_compressed_request_even_an_empty_one([Values("", "text")] string text)
    {
        await using var bot = new TestBot("grpc");
        Assert.That((await bot.Client.UnaryAsync(new() { Text = text }, Gzip).ResponseAsync.Soon()).Text, Is.EqualTo(text));
    }

    [Test]
    public async Task The_limit_applies_after_unpacking()
    {
        await using var bot = new TestBot("grpc", options => (options.Compress, options.MaxFrameBytes) = (true, 10_000));
        var order = new Order { Sizes = { 10_000 }, Compressed = { true } };

        RpcException[] errors = [await bot.Call(order).Failure(), await bot.Client.Download(order).ResponseStream.ReadAll().Failure()];

        Assert.That(errors.Select(error => error.StatusCode), Is.All.EqualTo(StatusCode.ResourceExhausted));
        Assert.That((await bot.Call(new() { Sizes = { 9997 }, Compressed = { true } })).Body, Has.Length.EqualTo(9997));
    }

    [TestCase("deflate", 1, 0, null)]
    [TestCase("gzip", 1, 0, "A message is not valid gzip")]
    [TestCase("zstd", 1, 0, "its encoding \"zstd\" is not gzip or deflate")]
    [TestCase("deflate", 2, 0, "A message has the flag 2")]
    [TestCase("deflate", 1, 1, "message")]
    public async Task What_a_server_compresses_unasked_is_read_or_its_fault_named(string encoding, byte flag, int missing, string? fault)
    {
        await using var bot = new TestBot("grpc");
        using var packed = new MemoryStream();
        using (var zlib = new ZLibStream(packed, CompressionLevel.Optimal))
        {
            zlib.Write("hello"u8);
        }

        byte[] body = [flag, 0, 0, 0, (byte)(packed.ToArray().Length + missing), .. packed.ToArray()];
        var (invoker, options) = (bot.Connection.Invoker, new CallOptions([new("reply-encoding", encoding)]));
        var unary = invoker.AsyncUnaryCall(RawGrpc.Method(MethodType.Unary, "Reply"), null, options, body).ResponseAsync;
        var stream = invoker.AsyncServerStreamingCall(RawGrpc.Method(MethodType.ServerStreaming, "Reply"), null, options, body)
            .ResponseStream.ReadAll();

        if (fault is null)
        {
            Assert.That((await stream).Append(await unary.Soon()), Has.Exactly(2).EqualTo("hello"u8.ToArray()));
        }
        else
        {
            RpcException[] errors = [await unary.Failure(), await stream.Failure()];
            Assert.That(errors.Select(error => error.Message), Is.All.Contains("with Internal").And.All.Contains(fault));
        }
    }

    private static ByteString Zeros(int count) => ByteString.CopyFrom(new byte[count]);

    private static byte[] Request(int size, bool expectsCompressed) => [expectsCompressed ? (byte)1 : (byte)0, .. new byte[size - 1]];
}
