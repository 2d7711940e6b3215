using System.Net;
using System.Net.Sockets;
using Microsoft.Extensions.Time.Testing;

namespace Swarm.Transport.Tests.Connections;

[TestFixture("ws")]
[TestFixture("tcp")]
[TestFixture("grpc")]
public sealed class LifecycleTests(string scheme)
{
    [Test]
    public async Task A_closed_port_is_named_with_no_secret_and_keeps_its_socket_error()
    {
        using var closed = new ClosedPort();
        await using var bot = new TestBot(new Uri($"{scheme}://{closed.Address}?key=secret"));

        var error = await bot.Connection.Connect().Failure();

        Assert.That(error.Message, Is.EqualTo($"Cannot connect to {scheme}://{closed.Address}: connection refused"));
        Assert.That(bot.Samples.Single().Error, Is.SameAs(error));
        Assert.That((await bot.Call().Failure()).GetBaseException(), Is.TypeOf<SocketException>());
        Assert.That(bot.Disconnects, Is.Empty);
    }

    [Test]
    public async Task A_drop_fails_every_call_and_stream_and_nothing_reconnects_unasked()
    {
        await using var bot = new TestBot(scheme);
        var stream = await bot.Subscribe();
        Task[] pending = [await bot.StuckCall(), stream.MoveNext(), bot.Call(new() { Act = Act.Drop })];

        foreach (var operation in pending)
        {
            Assert.That((await operation.Failure()).Message, Does.Contain("Unavailable: Lost the connection to"));
        }

        Assert.That((await bot.Call().Failure()).Message, Does.EndWith("Call Connect() to connect again"));
        Assert.That(((IObservedReader)stream).EndWasExpected, Is.False);
        Assert.That(bot.Disconnects.Single(), Is.Not.Null);
        Assert.That(bot.Of(OperationKind.Connect), Has.Length.EqualTo(1));
    }

    [Test]
    public async Task An_expected_drop_is_no_error_and_the_same_client_works_after_Connect()
    {
        await using var bot = new TestBot(scheme);
        var stream = await bot.Subscribe();

        var dropped = bot.Connection.ExpectDrop();
        await bot.Call(new() { Act = Act.Drop }).Failure();
        await dropped.Soon();
        await bot.Connection.Connect().Soon();
        await bot.Call();

        Assert.That(((IObservedReader)stream).EndWasExpected, Is.True);
        Assert.That(bot.Disconnects.Single(), Is.Null);
        Assert.That(bot.Calls.Select(call => call.Outcome), Is.EqualTo(new[] { Outcome.Ok, Outcome.Expected, Outcome.Ok }));
    }

    [Test]
    public async Task A_drop_that_never_comes_times_out()
    {
        var time = new FakeTimeProvider();
        await using var bot = new TestBot(scheme, time: time);
        await bot.Connection.Connect().Soon();

        var dropped = bot.Connection.ExpectDrop();
        time.Advance(TimeSpan.FromSeconds(10));

        Assert.That(
            (await Assert.ThrowsAsync<TimeoutException>(dropped.Soon)).Message, Does.StartWith("bot waited 10 s for its connection"));
    }

    [Test]
    public async Task Disconnect_cancels_calls_ends_streams_quietly_and_reaches_the_handlers()
    {
        await using var bot = new TestBot(scheme);
        var read = (await bot.Subscribe()).MoveNext();
        var order = new Order { Act = Act.Stay };
        var handler = ProbeService.RecordOf(order);
        var call = bot.Call(order);
        await handler.Entered.Task.Soon();

        await bot.Connection.Disconnect().Soon();

        Assert.That((await call.Failure()).StatusCode, Is.EqualTo(StatusCode.Cancelled));
        Assert.That((await read.Soon(), bot.Connection.IsConnected, bot.Disconnects.Single()), Is.EqualTo((false, false, (Exception)null)));
        await handler.Cancelled.Task.Soon();
    }

    [Test]
    public async Task The_token_is_read_anew_for_every_call()
    {
        await using var bot = new TestBot(scheme);
        bot.Connection.Token = "admin";
        Assert.That((await bot.Client.GuardedAsync(new())).Text, Is.EqualTo("admin"));

        bot.Connection.Token = "player";
        Assert.That((await bot.Client.GuardedAsync(new()).ResponseAsync.Failure()).StatusCode, Is.EqualTo(StatusCode.PermissionDenied));

        bot.Connection.Token = "expired";
        Assert.That((await bot.Client.GuardedAsync(new()).ResponseAsync.Failure()).StatusCode, Is.EqualTo(StatusCode.Unauthenticated));
    }

    [Test]
    public async Task Named_and_learnt_endpoints_are_connections_of_their_own_that_end_with_the_bot()
    {
        var bot = new TestBot("memory", options => options.Targets["chat"] = Backend.Address(scheme));
        bot.Connection.Token = "admin";
        foreach (var other in new[] { bot.Connection.To("chat"), bot.Connection.To("Chat"), bot.Connection.To(Backend.Address(scheme)) })
        {
            Assert.That((await new Probe.ProbeClient(other).GuardedAsync(new())).Text, Is.EqualTo("admin"));
        }

        Assert.That(() => bot.Connection.To("shop"), Throws.ArgumentException.With.Message.Contain("Named targets: chat."));
        await bot.DisposeAsync();

        Assert.That(
            bot.Of(OperationKind.Connect).Select(one => one.Operation.Name), Is.EqualTo(new[] { "connect chat", $"connect {scheme}" }));
        Assert.That(bot.Disconnects, Has.Count.EqualTo(2));
    }

    [Test, Platform("Linux", Reason = "Elsewhere only 127.0.0.1 is local by default.")]
    public async Task Connections_take_the_source_addresses_in_turn()
    {
        string[] sources = ["127.0.0.2", "127.0.0.3"];
        await using var first =
            new TestBot(scheme, options => Array.ForEach(sources, one => options.SourceAddresses.Add(IPAddress.Parse(one))));
        await using var second = first.Sibling();

        Answer[] peers = [await first.Call(new() { Act = Act.TellPeer }), await second.Call(new() { Act = Act.TellPeer })];

        Assert.That(peers.Select(peer => peer.Text.Split(':')[1]), Is.EquivalentTo(sources));
    }

    [Test]
    public async Task A_call_after_an_expected_drop_is_an_error_and_fails_the_bot_if_its_scenario_did_not_ask([Values] bool unasked)
    {
        await using var bot = new TestBot(scheme);
        await bot.Call();
        bot.Context.WasDroppedUnasked = unasked;
        bot.Network.Drop();

        await bot.Call().Failure();

        Assert.That((bot.Calls[^1].Outcome, bot.Failures.Count), Is.EqualTo((Outcome.Error, unasked ? 1 : 0)));
    }

    [Test]
    public async Task A_token_that_a_status_repeats_is_hidden_even_once_it_has_been_replaced()
    {
        await using var bot = new TestBot(scheme);
        bot.Connection.Token = "hush-old";
        bot.Connection.Token = "hush-new";

        var error = await bot.Call(new() { FailWith = (int)StatusCode.Unauthenticated, Text = "hush-old, hush-new" }).Failure();

        Assert.That((error.Status.Detail, error.Message[^8..]), Is.EqualTo(("***, ***", "***, ***")));
    }
}
