namespace Swarm.Results.Tests.Units;

[SetCulture("de-DE")]
internal sealed class QuantitiesTests
{
    [TestCase("1m30s", 90)]
    [TestCase("1.5s", 1.5)]
    [TestCase(" 1h 2min ", 3720)]
    [TestCase("250MS", 0.25)]
    [TestCase("10µs", 0.00001)]
    public void A_duration_is_read(string text, double seconds) =>
        Assert.That(Quantities.ParseDuration(text).TotalSeconds, Is.EqualTo(seconds).Within(1e-9));

    [TestCase("30", "\"30\" has no unit. Write 30s or 30m.")]
    [TestCase("1m30", "\"1m30\" ends in a number with no unit. Write 1m30s.")]
    [TestCase("1,5s", "\"1,5s\" is not a duration.")]
    [TestCase("-1s", "\"-1s\" is not a duration.")]
    [TestCase("", "\"\" is not a duration.")]
    [TestCase("999999999999h", "\"999999999999h\" is longer than the limit")]
    public void A_bad_duration_is_refused(string text, string message) =>
        Assert.That(() => Quantities.ParseDuration(text), Throws.TypeOf<FormatException>().With.Message.StartsWith(message));

    [TestCase("0.5/s", 0.5)]
    [TestCase("90/m", 1.5)]
    public void A_rate_is_read(string text, double perSecond) => Assert.That(Quantities.ParseRate(text), Is.EqualTo(perSecond));

    [TestCase("64kB", 64_000)]
    [TestCase("16MiB", 16 << 20)]
    public void A_size_is_read(string text, double bytes) => Assert.That(Quantities.ParseBytes(text), Is.EqualTo(bytes));

    [Test]
    public void A_time_is_written_the_same_in_every_locale() =>
        Assert.That(Results.Figures.Milliseconds(1900.4), Is.EqualTo("1,900 ms"));
}
