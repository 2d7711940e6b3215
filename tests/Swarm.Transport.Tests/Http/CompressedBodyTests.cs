using System.Text;

namespace Swarm.Transport.Tests.Http;

public sealed class CompressedBodyTests
{
    private static readonly string Json = $$"""{"error":"{{new string('x', 1000)}}"}""";

    [Test]
    public async Task The_scenario_and_the_classifier_get_the_plain_body_and_the_bytes_are_the_wires(
        [Values("gzip", "X-GZIP", "deflate", "bare", "br", "br, gzip", "identity", "utf-8")] string codings)
    {
        var packed = Packed.Of(Json, codings);
        await using var site = await Serve(packed, Packed.HeaderOf(codings));
        await using var bot = new TestBot(site.Address(), options =>
            options.ClassifyReplies<HttpReply>(reply => Encoding.UTF8.GetString(reply.Body.Span) == Json ? "SEEN" : null));

        using var response = await bot.Http.GetAsync("/");

        Assert.That(await response.Content.ReadAsStringAsync(), Is.EqualTo(Json));
        Assert.That(response.Content.Headers.ContentType.MediaType, Is.EqualTo("application/json"));
        Assert.That(response.Content.Headers.ContentLength, Is.EqualTo(Json.Length));
        Assert.That((bot.Calls[0].ErrorCode, bot.Calls[0].BytesReceived), Is.EqualTo(("SEEN", (long)packed.Length)));
    }

    [TestCase(0, null)]
    [TestCase(-1, "MaxFrameBytes")]
    public async Task The_size_limit_holds_for_the_unpacked_body(int spare, string? problem)
    {
        await using var site = await Serve(Packed.Of(Json, "gzip"), "gzip");
        await using var bot = new TestBot(site.Address(), options => options.MaxFrameBytes = Json.Length + spare);

        await Assert.ThatAsync(
            () => bot.Http.GetStringAsync("/"), problem is null ? Is.EqualTo(Json) : Throws.Exception.Message.Contains(problem));
    }

    [TestCase("gzip", "the body is not the gzip that its Content-Encoding says")]
    [TestCase("br", "the body is not the br that its Content-Encoding says")]
    [TestCase("zstd", "the body is packed with zstd. Offer only gzip, deflate, br in Accept-Encoding")]
    [TestCase("br,br,br,br,br,br", "the body is packed more than 5 times")]
    public async Task A_body_that_cannot_be_unpacked_fails_its_call(string coding, string cause)
    {
        await using var site = await Serve([.. Enumerable.Repeat((byte)0xFF, 100)], coding);
        await using var bot = new TestBot(site.Address());

        var error = await Assert.ThrowsAsync<HttpRequestException>(() => bot.Http.GetAsync("/"));

        Assert.That((error.Message, bot.Calls.Single().Outcome), Is.EqualTo(($"GET / failed: {cause}", Outcome.Error)));
    }

    [TestCase(false, "")]
    [TestCase(true, "gzip, deflate, br")]
    public async Task Compression_is_offered_only_when_asked_for(bool compress, string offer)
    {
        await using var bot = new TestBot("http", options => options.Compress = compress);

        Assert.That(await bot.Http.GetStringAsync("/header/accept-encoding"), Is.EqualTo(offer));
    }

    private static Task<Site> Serve(byte[] body, string coding) => Site.Start(async http =>
    {
        (http.Response.ContentType, http.Response.Headers.ContentEncoding) = ("application/json", coding);
        await http.Response.Body.WriteAsync(body);
    });
}
