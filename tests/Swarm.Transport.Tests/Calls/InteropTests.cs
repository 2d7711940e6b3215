using Google.Protobuf;
using Grpc.Net.Client;

namespace Swarm.Transport.Tests.Calls;

/// <summary>
/// The cases of gRPC's interop test description that need no credentials or compression, under their own names. The control is
/// "stock": Grpc.Net.Client and Grpc.AspNetCore with none of Swarm's code between them.
/// </summary>
[TestFixture("ws")]
[TestFixture("tcp")]
[TestFixture("memory")]
[TestFixture("grpc")]
[TestFixture("stock")]
public sealed class InteropTests(string transport)
{
    private static readonly int[] RequestSizes = [27182, 8, 1828, 45904];
    private static readonly int[] ReplySizes = [31415, 9, 2653, 58979];

    private TestBot _bot;
    private GrpcChannel _stock;
    private Probe.ProbeClient _client;

    private ChannelBase Channel => transport == "stock" ? _stock : _bot.Connection;

    [OneTimeSetUp]
    public void Connect()
    {
        _bot = new TestBot(transport == "stock" ? "grpc" : transport);
        _stock = GrpcChannel.ForAddress(
            $"http://{Backend.Address("grpc").Authority}", new() { HttpHandler = new SocketsHttpHandler { UseProxy = false } });
        _client = new(Channel);
    }

    [OneTimeTearDown]
    public async Task Disconnect()
    {
        await _bot.DisposeAsync();
        _stock.Dispose();
    }

    [Test]
    public async Task empty_unary() => Assert.That(await _client.UnaryAsync(new()).ResponseAsync.Soon(), Is.EqualTo(new Answer()));

    [Test]
    public async Task large_unary() =>
        Assert.That((await _client.UnaryAsync(Sized(271828, 314159)).ResponseAsync.Soon()).Body.Length, Is.EqualTo(314159));

    [Test]
    public async Task client_streaming()
    {
        using var call = _client.Upload();
        foreach (var size in RequestSizes)
        {
            await call.RequestStream.WriteAsync(Sized(size));
        }

        await call.RequestStream.CompleteAsync();
        Assert.That((await call.ResponseAsync.Soon()).Number, Is.EqualTo(74922));
    }

    [Test]
    public async Task server_streaming()
    {
        using var call = _client.Download(Sized(0, ReplySizes));
        Assert.That((await call.ResponseStream.ReadAll()).Select(answer => answer.Body.Length), Is.EqualTo(ReplySizes));
        Assert.That(call.GetStatus().StatusCode, Is.EqualTo(StatusCode.OK));
    }

    [Test]
    public async Task ping_pong()
    {
        using var call = _client.Converse();
        foreach (var (requestSize, replySize) in RequestSizes.Zip(ReplySizes))
        {
            await call.RequestStream.WriteAsync(Sized(requestSize, replySize));
            Assert.That(await call.ResponseStream.MoveNext().Soon(), Is.True);
            Assert.That(call.ResponseStream.Current.Body.Length, Is.EqualTo(replySize));
        }

        await call.RequestStream.CompleteAsync();
        Assert.That(await call.ResponseStream.ReadAll(), Is.Empty);
    }

    [Test]
    public async Task empty_stream()
    {
        using var call = _client.Converse();
        await call.RequestStream.CompleteAsync();
        Assert.That(await call.ResponseStream.ReadAll(), Is.Empty);
    }

    [Test]
    public async Task custom_metadata()
    {
        byte[] binary = [0xAB, 0xAB, 0xAB];
        Metadata sent = new() { { "echo-initial", "test_initial_metadata_value" }, { "trail-bin", binary } };

        using var unary = _client.UnaryAsync(Sized(271828, 314159), sent);
        await unary.ResponseAsync.Soon();
        using var duplex = _client.Converse(sent);
        await duplex.RequestStream.WriteAsync(Sized(271828, 314159));
        await duplex.RequestStream.CompleteAsync();
        await duplex.ResponseStream.ReadAll();

        Metadata[] headers = [await unary.ResponseHeadersAsync, await duplex.ResponseHeadersAsync];
        Assert.That(headers.Select(got => got.GetValue("echo-initial")), Is.All.EqualTo("test_initial_metadata_value"));
        Assert.That(
            new[] { unary.GetTrailers(), duplex.GetTrailers() }.Select(got => got.GetValueBytes("trail-bin")), Is.All.EqualTo(binary));
    }

    [Test]
    public async Task status_code_and_message()
    {
        foreach (var code in Enum.GetValues<StatusCode>().Skip(1))
        {
            var order = new Order { FailWith = (int)code, Text = "test status message" };
            using var duplex = _client.Converse();

            // The status may overtake the end of the write that causes it.
            await duplex.RequestStream.WriteAsync(order).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            RpcException[] errors =
                [await _client.UnaryAsync(order).ResponseAsync.Failure(), await duplex.ResponseStream.MoveNext().Failure()];
            Assert.That(errors.Select(error => (error.StatusCode, error.Status.Detail)), Is.All.EqualTo((code, order.Text)));
        }
    }

    [Test]
    public async Task special_status_message()
    {
        var order = new Order { FailWith = 2, Text = "\t\ntest with whitespace\r\nand Unicode BMP ☺ and non-BMP 😈\t\n" };
        Assert.That((await _client.UnaryAsync(order).ResponseAsync.Failure()).Status.Detail, Is.EqualTo(order.Text));
    }

    [Test]
    public Task unimplemented_method() => Expect(StatusCode.Unimplemented, _client.NotWrittenAsync(new()).ResponseAsync);

    [Test]
    public Task unimplemented_service() =>
        Expect(StatusCode.Unimplemented, new NotServed.NotServedClient(Channel).UnaryAsync(new()).ResponseAsync);

    [Test]
    public async Task cancel_after_begin()
    {
        using var cancellation = new CancellationTokenSource();
        using var call = _client.Upload(cancellationToken: cancellation.Token);
        await cancellation.CancelAsync();
        await Expect(StatusCode.Cancelled, call.ResponseAsync);
    }

    [Test]
    public async Task cancel_after_first_response()
    {
        using var cancellation = new CancellationTokenSource();
        using var call = _client.Converse(cancellationToken: cancellation.Token);
        await call.RequestStream.WriteAsync(Sized(27182, 31415));
        await call.ResponseStream.MoveNext().Soon();
        await cancellation.CancelAsync();
        await Expect(StatusCode.Cancelled, call.ResponseStream.MoveNext());
    }

    [Test]
    public async Task timeout_on_sleeping_server()
    {
        using var call = _client.Converse(deadline: DateTime.UtcNow.AddMilliseconds(1));
        await call.RequestStream.WriteAsync(Sized(27182)).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        await Expect(StatusCode.DeadlineExceeded, call.ResponseStream.MoveNext());
    }

    [Test]
    public async Task The_deadline_and_a_cancellation_reach_the_handler()
    {
        var order = new Order { Act = Act.Stay };
        var handler = ProbeService.RecordOf(order);
        var deadline = DateTime.UtcNow.AddHours(1);

        var call = _client.UnaryAsync(order, deadline: deadline);
        Assert.That(await handler.Entered.Task.Soon(), Is.EqualTo(deadline).Within(1).Minutes);
        call.Dispose();

        await handler.Cancelled.Task.Soon();
        await Expect(StatusCode.Cancelled, call.ResponseAsync);
    }

    [Test]
    public async Task A_handler_that_throws_gives_Unknown_and_keeps_its_message_to_itself()
    {
        var error = await _client.UnaryAsync(new() { Act = Act.Throw }, new Metadata { { "trail-note", "kept" } }).ResponseAsync.Failure();
        Assert.That((error.StatusCode, error.Status.Detail), Is.EqualTo((StatusCode.Unknown, "Exception was thrown by handler.")));
        Assert.That(error.Trailers.GetValue("trail-note"), Is.EqualTo("kept"));
    }

    [TestCase("", StatusCode.Unauthenticated)]
    [TestCase("player", StatusCode.PermissionDenied)]
    public Task Authorize_refuses(string token, StatusCode code) =>
        Expect(code, _client.GuardedAsync(new(), token is "" ? null : new() { { "authorization", $"Bearer {token}" } }).ResponseAsync);

    [Test]
    public async Task Authorize_admits_and_the_handler_sees_the_user() => Assert.That(
        (await _client.GuardedAsync(new(), new Metadata { { "authorization", "Bearer admin" } }).ResponseAsync.Soon()).Text,
        Is.EqualTo("admin"));

    private static Order Sized(int size, params int[] replies) => new() { Body = ByteString.CopyFrom(new byte[size]), Sizes = { replies } };

    private static async Task Expect(StatusCode code, Task operation) =>
        Assert.That((await operation.Failure()).StatusCode, Is.EqualTo(code));
}
