namespace Swarm.Results.Tests.Thresholds;

internal sealed class ThresholdWordsTests
{
    [TestCase("Ping bytes < 20MB", 21_693_120, ExpectedResult = "bytes was 21.7 MB")]
    [TestCase("Ping bytes < 20MB", 20_000_100, ExpectedResult = "bytes was 20,000,100 B")]
    [TestCase("Ping bytes < 1MB/s", 64_000, ExpectedResult = "bytes was 64.0 kB/s")]
    public string Bytes_are_rounded_unless_they_would_then_read_as_the_limit(string threshold, double seen) =>
        ThresholdParser.Parse(threshold).Describe(seen);
}
