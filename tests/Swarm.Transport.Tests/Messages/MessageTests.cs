namespace Swarm.Transport.Tests.Messages;

[TestFixture("ws")]
[TestFixture("wss")]
[TestFixture("tcp")]
[TestFixture("tcps")]
[TestFixture("udp")]
[FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
public sealed class MessageTests : IDisposable
{
    private readonly WordPeer _peer;
    private readonly TestBot _bot;
    private MessageConnection<string, string> _room;

    public MessageTests(string scheme) => _bot = new TestBot((_peer = new WordPeer(scheme)).Address);

    [SetUp]
    public async Task Open()
    {
        _room = await _peer.Accept(_bot);
        await _peer.Say("greeting");
        await Waiting.Until(() => _bot.Of(OperationKind.Push).Length == 1);
        _bot.Samples.Clear();
    }

    [TearDown]
    public async Task Close()
    {
        _peer.Dispose();
        await _bot.DisposeAsync();
    }

    public void Dispose() => _peer.Dispose();

    [Test]
    public async Task Sends_and_pushes_are_counted_under_their_names_and_a_late_listener_gets_the_greeting()
    {
        await _room.Send("move left");
        Assert.That(await _peer.Hear(), Is.EqualTo("move left"));
        await _peer.Say("noise", "moved left");
        var listener = new Listener(_room);
        await listener.Until("moved left");

        Assert.That(listener.Heard, Is.EqualTo(["greeting", "moved left"]));
        Assert.That(
            _bot.Samples.Select(sample => (sample.Operation.Kind, sample.Operation.Name, sample.BytesSent + sample.BytesReceived)),
            Is.EquivalentTo([(OperationKind.Send, "move", 9L), (OperationKind.Push, "moved", 10L)]));
    }

    [Test]
    public async Task Each_request_gets_the_answer_that_it_matches_after_the_handlers_have_seen_it()
    {
        var listener = new Listener(_room);
        var first = _room.Request("ask 1", answer => answer == "yes 1");
        var second = _room.Request("ask 2", answer => answer.StartsWith("yes", StringComparison.Ordinal));
        await _peer.Say("news", "yes 1", "yes 2");

        Assert.That(await Task.WhenAll(first, second).Soon(), Is.EqualTo(["yes 1", "yes 2"]));
        Assert.That(listener.Heard, Is.EqualTo(["greeting", "news", "yes 1", "yes 2"]));
        Assert.That((_bot.Calls.Length, _bot.Of(OperationKind.Push).Length, _bot.Of(OperationKind.Send).Length), Is.EqualTo((2, 1, 0)));
    }

    [Test]
    public async Task An_answer_that_comes_after_the_timeout_is_a_push()
    {
        await Assert.ThrowsAsync<TimeoutException>(() => _room.Request("ask", answer => answer == "late", TimeSpan.Zero));
        await _peer.Say("late");
        await new Listener(_room).Until("late");

        Assert.That((_bot.Calls.Single().Outcome, _bot.Of(OperationKind.Push).Length), Is.EqualTo((Outcome.Timeout, 1)));
    }

    [Test]
    public async Task The_codec_answers_a_heartbeat_though_nobody_listens()
    {
        await _peer.Say("ping");

        Assert.That(await _peer.Hear(), Is.EqualTo("pong"));
    }

    [Test]
    public async Task A_send_a_reply_and_a_push_can_each_be_held()
    {
        var listener = new Listener(_room);
        NetworkHold[] holds = [_bot.Network.HoldNextRequest("grab"), _bot.Network.HoldNextReply("ask"), _bot.Network.HoldNextPush("news")];
        await _room.Send("grab it");
        var request = _room.Request("ask", answer => answer == "yes");
        await holds[0].Reached;
        holds[0].Release();
        Assert.That((await _peer.Hear(), await _peer.Hear()), Is.EqualTo(("grab it", "ask")));

        await _peer.Say("yes", "news");
        await holds[1].Reached;
        Assert.That(request.IsCompleted, Is.False);
        holds[1].Release();
        await Task.WhenAll(request, holds[2].Reached).Soon();
        Assert.That(listener.Heard, Does.Not.Contain("news"));
        holds[2].Release();
        await listener.Until("news");
    }

    [Test]
    public async Task What_was_sent_last_arrives_though_the_connection_closes_under_latency()
    {
        var listener = new Listener(_room);
        _bot.Network.Latency = TimeSpan.FromHours(1);
        await _room.Send("bye");
        var closing = _room.Close();

        Assert.That(await _peer.Hear(), Is.EqualTo("bye"));
        _peer.Dispose();
        await closing.Soon();
        Assert.That(
            (_bot.Of(OperationKind.Send).Single().Outcome, _room.IsOpen, listener.IsComplete), Is.EqualTo((Outcome.Ok, false, true)));
    }

    [Test]
    public async Task A_message_that_the_codec_cannot_write_fails_alone()
    {
        var error = await Assert.ThrowsAsync<IOException>(() => _room.Send("unspeakable"));

        Assert.That(error.Message, Does.Contain("no such word"));
        Assert.That((_bot.Of(OperationKind.Send).Single().Outcome, _room.IsOpen), Is.EqualTo((Outcome.Error, true)));
    }

    [Test]
    public async Task A_frame_that_the_codec_cannot_read_loses_the_connection_and_later_sends_fail()
    {
        var request = _room.Request("ask", _ => true);
        await _peer.Say("garbage");

        Assert.That((await Assert.ThrowsAsync<IOException>(() => request.Soon())).Message, Does.Contain("malformed frame: not a word"));
        Assert.That((await Assert.ThrowsAsync<IOException>(() => _room.Send("move"))).Message, Does.Contain("Call Open"));
        Assert.That(_bot.Disconnects.Single(), Is.TypeOf<IOException>());
    }

    [Test]
    public async Task A_dropped_connection_can_be_opened_again_but_carries_no_calls()
    {
        await Assert.ThrowsAsync<InvalidOperationException>(() => _bot.Connection.Open(new WordCodec()));
        await Assert.ThrowsAsync<InvalidOperationException>(() => _bot.Call());
        _bot.Network.Drop();
        var again = await _peer.Accept(_bot);
        await _peer.Say("back");

        await new Listener(again).Until("back");
        Assert.That((_room.IsOpen, _bot.Disconnects.Single()), Is.EqualTo((false, (Exception)null)));
    }

    [Test]
    public void A_send_allocates_nothing()
    {
        _bot.IsRecording = false;

        // The least of several rounds, since warming up only ever adds.
        Assert.That(Enumerable.Range(0, 5).Min(_ => AllocatedBySends()), Is.Zero);

        long AllocatedBySends()
        {
            var before = GC.GetAllocatedBytesForCurrentThread();
            for (var sent = 0; sent < 20; sent++)
            {
                _ = _room.Send("move");
            }

            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
