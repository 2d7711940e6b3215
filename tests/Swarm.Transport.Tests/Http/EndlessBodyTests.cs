using System.IO.Compression;
using System.Text;
using System.Threading.Channels;
using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Time.Testing;

namespace Swarm.Transport.Tests.Http;

public sealed class EndlessBodyTests
{
    private const string Break = "break";

    private Channel<string> _script;
    private TaskCompletionSource _left;
    private TaskCompletionSource _asked;
    private Site _site;

    [SetUp]
    public async Task StartServer()
    {
        (_script, _left, _asked) = (Channel.CreateUnbounded<string>(), new(), new(TaskCreationOptions.RunContinuationsAsynchronously));
        _site = await Site.Start(Serve);
    }

    [TearDown]
    public async Task StopServer() => await _site.DisposeAsync();

    [Test]
    public async Task A_subscription_reads_server_sent_events()
    {
        await using var services = new ServiceCollection().AddSwarmBots().AddSwarmTransport(_site.Address()).BuildServiceProvider();
        await using var bot = services.SpawnBot<Watcher>();
        await bot.Watch().Soon();
        var goal = bot.Scores.ListenOnceUntil(push => push.Type == "goal").ThrowIfTimeout();

        Write(": hello\n\ndata: kick-off\n\nid: 7\r\nevent: goal\r\ndata: 1\r\ndata: 0\r\n\r\n");

        Assert.That(await goal.Soon(), Is.EqualTo(new ServerSentEvent("goal", "1\n0", "7")));
        Assert.That((bot.Scores.MessageCount, bot.Scores.IsActive), Is.EqualTo((2L, true)));
        bot.Scores.Stop();
        await _left.Task.Soon();
    }

    [Test]
    public async Task A_stream_is_one_call_that_outlasts_the_timeout_and_its_events_are_pushes(
        [Values("http", "https")] string scheme, [Values] bool compress)
    {
        var time = new FakeTimeProvider();
        await using var bot = new TestBot(_site.Address(scheme, host: "game.test"), Configure, time);
        using var stream = bot.Http.StreamEvents("/events");
        await stream.ResponseHeadersAsync.Soon();

        time.Advance(TimeSpan.FromMinutes(5));
        var text = $"event: goal\ndata: {new string('x', 1000)}\n\n";
        Write(text);
        Assert.That(await stream.ResponseStream.MoveNext().Soon(), Is.True);
        _script.Writer.Complete();

        Assert.That(await stream.ResponseStream.MoveNext().Soon(), Is.False);
        Assert.That(Rows(bot), Is.EqualTo(["GET /events Ok", "GET /events goal Ok"]));
        Assert.That(bot.Of(OperationKind.Push)[0].BytesReceived, compress ? Is.InRange(1, 100) : Is.EqualTo(text.Length));

        void Configure(TransportOptions options)
        {
            (options.Compress, options.Http2) = (compress, scheme == "https");
            Array.ForEach(_site.Resolve, options.Resolve.Add);
        }
    }

    [Test]
    public async Task A_stream_that_breaks_is_an_error_after_what_had_arrived()
    {
        await using var bot = new TestBot(_site.Address());
        using var stream = bot.Http.StreamLines("/lines");
        Write("one\n\n");
        await stream.ResponseStream.MoveNext().Soon();

        Write(Break);

        await Assert.ThrowsAsync<HttpRequestException>(() => stream.ResponseStream.MoveNext().Soon());
        Assert.That(Rows(bot), Is.EqualTo(["GET /lines Ok", "GET /lines message Ok", "GET /lines Broke"]));
        Assert.That(((IObservedReader)stream.ResponseStream).EndWasExpected, Is.False);
    }

    [Test]
    public async Task A_disconnect_ends_a_stream_quietly_and_a_failed_iteration_leaves_it_open()
    {
        await using var bot = new TestBot(_site.Address());
        using var stream = bot.Http.StreamLines("/lines");
        await stream.ResponseHeadersAsync.Soon();

        await bot.Interrupt(Interruption.IterationFailed);
        Write("one\n");
        Assert.That(await stream.ResponseStream.MoveNext().Soon(), Is.True);
        await bot.Connection.Disconnect();

        Assert.That(await stream.ResponseStream.MoveNext().Soon(), Is.False);
        Assert.That(bot.Calls.Single().Outcome, Is.EqualTo(Outcome.Ok));
    }

    [TestCase("/refused", "GET /refused answered 403 Forbidden")]
    [TestCase("/lines", "GET /lines failed: the answer has the type \"text/plain\", and not text/event-stream")]
    public async Task An_answer_that_is_no_event_stream_fails_the_call(string path, string message)
    {
        await using var bot = new TestBot(_site.Address());
        using var stream = bot.Http.StreamEvents(path);

        var error = await Assert.ThrowsAsync<HttpRequestException>(() => stream.ResponseHeadersAsync.Soon());

        Assert.That((error.Message, bot.Calls.Single().Outcome), Is.EqualTo((message, Outcome.Error)));
    }

    [Test]
    public async Task The_size_limit_holds_for_each_message_and_not_for_the_stream()
    {
        await using var bot = new TestBot(_site.Address(), options => (options.MaxFrameBytes, options.Compress) = (10_000, true));
        using var stream = bot.Http.StreamLines("/lines");
        Write(string.Concat(Enumerable.Repeat($"{new string('x', 999)}\n", 1000)) + new string('x', 100_000));

        var error = await Assert.ThrowsAsync<HttpRequestException>(() => stream.ResponseStream.ReadAll());

        Assert.That(error.Message, Does.EndWith("larger than the limit of 10000 bytes (MaxFrameBytes)"));
        Assert.That(bot.Of(OperationKind.Push), Has.Length.EqualTo(1000));
    }

    [Test]
    public async Task Events_pass_through_the_bots_faults_and_the_end_comes_behind_them()
    {
        await using var bot = new TestBot(_site.Address());
        using var hold = bot.Network.HoldNextPush("goal");
        using var stream = bot.Http.StreamEvents("/events");
        Write("event: goal\ndata: 1\n\ndata: 2\n\n");
        _script.Writer.Complete();
        var reading = stream.ResponseStream.ReadAll();

        await hold.Reached;
        Assert.That(bot.Of(OperationKind.Push), Is.Empty);
        hold.Release();

        Assert.That((await reading).Select(push => push.Data), Is.EqualTo(["1", "2"]));
    }

    [Test]
    public async Task The_stock_way_to_read_an_event_stream_works_too()
    {
        await using var bot = new TestBot(_site.Address());
        using (var reader = new StreamReader(await bot.Http.GetStreamAsync("/events").Soon()))
        {
            Write("data: 1\n\n");
            Assert.That(await reader.ReadLineAsync().Soon(), Is.EqualTo("data: 1"));
        }

        await _left.Task.Soon();
        Assert.That(Rows(bot), Is.EqualTo(["GET /events Ok"]));
    }

    [TestCase(true, "GET /events Ok")]
    [TestCase(false, "GET /events Ok, GET /events Timeout")]
    public async Task A_token_that_fires_outside_any_task_closes_a_librarys_stream_and_times_out_a_scenarios(bool isLibrary, string rows)
    {
        await using var bot = new TestBot(_site.Address());
        using var library = new HttpClient(bot.Connection.CreateHttpHandler()) { BaseAddress = _site.Address() };
        using var closing = new CancellationTokenSource();
        var stream = await (isLibrary ? library : bot.Http).GetStreamAsync("/events").Soon();
        var reading = stream.ReadAsync(new byte[1], closing.Token).AsTask();

        closing.CancelAfter(1);

        await Assert.CatchAsync<OperationCanceledException>(() => reading.Soon());
        Assert.That(string.Join(", ", Rows(bot)), Is.EqualTo(rows));
    }

    [TestCase(true, true, "CutOff")]
    [TestCase(true, false, "Timeout")]
    [TestCase(false, true, "Timeout")]
    public async Task A_cancelled_request_is_no_timeout_if_it_is_a_librarys_and_its_stream_has_ended_meanwhile(
        bool isLibrary, bool endsStream, string outcome)
    {
        await using var bot = new TestBot(_site.Address());
        using var library = new HttpClient(bot.Connection.CreateHttpHandler()) { BaseAddress = _site.Address() };
        using var closing = new CancellationTokenSource();
        var http = isLibrary ? library : bot.Http;
        var reading = (await http.GetStreamAsync("/events").Soon()).ReadAsync(new byte[1]).AsTask();
        var goodbye = http.PostAsync("/unanswered", null, closing.Token);
        await _asked.Task.Soon();
        if (endsStream)
        {
            _script.Writer.Complete();
            Assert.That(await reading.Soon(), Is.Zero);
        }

        await closing.CancelAsync();

        await Assert.CatchAsync<OperationCanceledException>(() => goodbye.Soon());
        Assert.That(Rows(bot), Is.EqualTo(["GET /events Ok", $"POST /unanswered {outcome}"]));
    }

    [Test]
    public async Task An_event_stream_that_is_buffered_is_an_ordinary_call_when_it_ends([Values] bool asString)
    {
        await using var bot = new TestBot(_site.Address(), options =>
        {
            options.Compress = true;
            options.ClassifyReplies<HttpReply>(reply => Encoding.UTF8.GetString(reply.Body.Span).Trim());
        });
        Write("data: 1\n\n");
        _script.Writer.Complete();

        var body = asString ? bot.Http.GetStringAsync("/events") : (await bot.Http.GetAsync("/events").Soon()).Content.ReadAsStringAsync();

        Assert.That(await body.Soon(), Is.EqualTo("data: 1\n\n"));
        Assert.That(bot.Calls.Single().ErrorCode, Is.EqualTo("data: 1"));
    }

    [Test]
    public async Task An_event_stream_that_is_buffered_times_out_when_it_does_not_end()
    {
        var time = new FakeTimeProvider();
        await using var bot = new TestBot(_site.Address(), time: time);
        using var response = await bot.Http.GetAsync("/events", HttpCompletionOption.ResponseHeadersRead).Soon();
        var body = response.Content.ReadAsStringAsync();

        time.Advance(TimeSpan.FromSeconds(30));

        await Assert.ThrowsAsync<TimeoutException>(() => body.Soon());
        Assert.That(Rows(bot), Is.EqualTo(["GET /events Timeout"]));
    }

    private static IEnumerable<string> Rows(TestBot bot) => bot.Samples
        .Where(sample => sample.Operation.Kind != OperationKind.Connect).Select(sample => $"{sample.Operation} {sample.Outcome}");

    private void Write(string text) => _script.Writer.TryWrite(text);

    private async Task Serve(HttpContext http)
    {
        if (http.Request.Path == "/refused")
        {
            http.Response.StatusCode = StatusCodes.Status403Forbidden;
            return;
        }

        if (http.Request.Path == "/unanswered")
        {
            _asked.SetResult();
            await Task.Delay(Timeout.Infinite, http.RequestAborted);
        }

        var (left, packs) = (_left, http.Request.Headers.AcceptEncoding.Count > 0);
        http.RequestAborted.Register(() => left.TrySetResult());
        http.Response.ContentType = http.Request.Path == "/events" ? "text/event-stream; charset=utf-8" : "text/plain";
        http.Response.Headers.ContentEncoding = packs ? "gzip" : null;
        await http.Response.Body.FlushAsync();
        await using var body = packs ? new GZipStream(http.Response.Body, CompressionLevel.Optimal) : http.Response.Body;
        await foreach (var text in _script.Reader.ReadAllAsync(http.RequestAborted))
        {
            if (text == Break)
            {
                http.Abort();
            }

            await body.WriteAsync(Encoding.UTF8.GetBytes(text));
            await body.FlushAsync();
        }
    }

    private sealed class Watcher(BotRuntime runtime, HttpClient http) : BotClientBase(runtime)
    {
        public StreamSubscription<ServerSentEvent> Scores { get; } = new(runtime);

        public Task Watch() => Scores.Start(http.StreamEvents("/events"));
    }
}
