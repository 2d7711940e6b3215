using Google.Protobuf;
using Microsoft.Extensions.Time.Testing;

namespace Swarm.Transport.Tests.Calls;

[TestFixture("ws")]
[TestFixture("grpc")]
public sealed class CredentialsTests(string scheme)
{
    [Test]
    public async Task Credentials_beat_the_token_and_their_wait_is_no_call_time()
    {
        var time = new FakeTimeProvider();
        await using var bot = new TestBot(scheme, time: time);
        bot.Connection.Token = "player";
        await bot.Connection.Connect().Soon();
        var (fetched, asked) = (new TaskCompletionSource(), "");
        var credentials = CallCredentials.Compose(
            CallCredentials.FromInterceptor((context, _) => Task.FromResult(asked = $"{context.ServiceUrl} {context.MethodName}")),
            CallCredentials.FromInterceptor(async (_, headers) =>
            {
                await fetched.Task;
                headers.Add("authorization", "Bearer admin");
            }));

        var call = bot.Client.GuardedAsync(new(), new CallOptions(credentials: credentials));
        time.Advance(TimeSpan.FromSeconds(3));
        fetched.SetResult();

        Assert.That((await call.ResponseAsync.Soon()).Text, Is.EqualTo("admin"));
        Assert.That(asked, Is.EqualTo($"http://{Backend.Address(scheme).Authority}/probing.Probe Guarded"));
        Assert.That(bot.Calls.Single().End, Is.EqualTo(bot.Calls.Single().Start));
    }

    [Test]
    public async Task Writes_wait_for_the_credentials()
    {
        await using var bot = new TestBot(scheme);
        var fetched = new TaskCompletionSource();
        using var call = bot.Client.Upload(new CallOptions(credentials: CallCredentials.FromInterceptor((_, _) => fetched.Task)));

        Task[] writes = [call.RequestStream.WriteAsync(new() { Body = ByteString.CopyFrom(1, 2) }), call.RequestStream.CompleteAsync()];
        fetched.SetResult();
        await Task.WhenAll(writes).Soon();

        Assert.That((await call.ResponseAsync.Soon()).Number, Is.EqualTo(2));
    }

    [Test]
    public async Task Credentials_that_throw_or_hang_end_their_call()
    {
        await using var bot = new TestBot(scheme);
        var throwing = CallCredentials.FromInterceptor((_, _) => throw new IOException("No vault."));
        var hanging = CallCredentials.FromInterceptor((_, _) => new TaskCompletionSource().Task);
        var upload = bot.Client.Upload(new CallOptions(credentials: hanging));
        var write = upload.RequestStream.WriteAsync(new());

        var error = await bot.Client.UnaryAsync(new(), new CallOptions(credentials: throwing)).ResponseAsync.Failure();
        upload.Dispose();

        Assert.That(error.Message, Does.EndWith("Its credentials failed: No vault."));
        Assert.That((await write.Failure()).StatusCode, Is.EqualTo(StatusCode.Cancelled));
    }
}
