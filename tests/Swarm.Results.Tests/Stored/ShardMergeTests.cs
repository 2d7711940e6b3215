using System.IO.Compression;
using System.Text.Json;

namespace Swarm.Results.Tests.Stored;

public sealed class ShardMergeTests
{
    private static readonly SyntheticRun Run = new() { Seconds = 4 };

    private Scratch _scratch;

    [SetUp]
    public void MakeFolder() => _scratch = new Scratch();

    [TearDown]
    public void RemoveFolder() => _scratch.Dispose();

    [Test]
    public void Percentiles_are_those_of_the_pooled_samples_and_thresholds_are_judged_again()
    {
        var run = Run with { Plan = Run.Plan with { Thresholds = ["Play p50 < 20ms", "Play p99 < 50ms per 2s"] } };

        var merged = Merge(
            Write(run with { PerSecond = 300, Latency = (_, _) => 10 }, 0),
            Write(run with { PerSecond = 100, Latency = (_, _) => 100 }, 1));

        Assert.That(merged.Iterations.Passed, Is.EqualTo(1600));
        Assert.That(merged.Operations[0].P50Ms, Is.EqualTo(10).Within(1).Percent);
        Assert.That(merged.Series.Select(point => point.Operations[0].P90Ms), Has.Exactly(4).EqualTo(100).Within(1).Percent);
        Assert.That(merged.Thresholds.Select(threshold => threshold.Status), Is.EqualTo([ThresholdStatus.Held, ThresholdStatus.Broken]));
        Assert.That((merged.Verdict, merged.Health.Count), Is.EqualTo((Verdict.Failed, 2)));
    }

    [Test]
    public void A_journal_that_is_torn_anywhere_keeps_its_whole_lines_and_makes_the_merge_invalid([Values(0.4, 0.6, 0.9)] double kept)
    {
        var torn = Write(Run, 1);
        var file = Path.Combine(torn, JournalWriter.FileName);
        File.WriteAllBytes(file, File.ReadAllBytes(file)[..(int)(new FileInfo(file).Length * kept)]);

        var merged = Merge(Write(Run, 0), torn);

        Assert.That(merged.Verdict, Is.EqualTo(Verdict.Invalid));
        Assert.That(merged.Reasons, Has.One.Contains("shard-2").And.Contains("cut short"));
        Assert.That(merged.Iterations.Passed, Is.AnyOf(800, 1000, 1200, 1400));
    }

    [Test]
    public void A_missing_shard_makes_the_merge_invalid()
    {
        var merged = Merge(Write(Run, 0, count: 3), Write(Run, 2, count: 3));

        Assert.That(merged.Verdict, Is.EqualTo(Verdict.Invalid));
        Assert.That(merged.Reasons, Has.One.StartWith("Shard 2/3 is missing"));
    }

    [TestCase(4, 0.5, Verdict.Passed)]
    [TestCase(4, 3, Verdict.Invalid)]
    [TestCase(4, 3600, Verdict.Invalid)]
    [TestCase(1, 1.5, Verdict.Invalid)]
    [TestCase(100, 8, Verdict.Passed)]
    [TestCase(100, 15, Verdict.Invalid)]
    public void Shards_add_up_only_if_they_ran_at_the_same_time(int seconds, double secondsApart, Verdict verdict)
    {
        var run = Run with { Seconds = seconds, PerSecond = 2 };

        var merged = Merge(Write(run, 0), Write(run with { StartedAt = run.StartedAt.AddSeconds(secondsApart) }, 1));

        Assert.That(merged.Verdict, Is.EqualTo(verdict));
        Assert.That(merged.Reasons, Has.All.Contains("apart by their own clocks"));
    }

    [Test]
    public void A_journal_with_any_value_damaged_is_merged_or_refused([Values(0, 1)] int line)
    {
        var run = Run with { Seconds = 2, PerSecond = 2, Failures = SyntheticRun.Saying("No.").Failures };
        run = run with { Plan = run.Plan with { Thresholds = ["Play p99 < 1s per 1s"] } };
        var (damaged, sound) = (Write(run, 0), Write(run, 1));
        var file = Path.Combine(damaged, JournalWriter.FileName);
        List<string> crashes = [];
        string[] lines;
        using (var reader = new StreamReader(new GZipStream(File.OpenRead(file), CompressionMode.Decompress)))
        {
            lines = reader.ReadToEnd().Split('\n');
        }

        foreach (var (place, json) in DamagedJson.Of(lines[line]))
        {
            lines[line] = json;
            using (var writer = new StreamWriter(new GZipStream(File.Create(file), CompressionLevel.Fastest)))
            {
                writer.Write(string.Join('\n', lines));
            }

            try
            {
                _ = JsonSerializer.Serialize(Merge(damaged, sound), ResultJson.Compact);
            }
            catch (Exception error)
            {
                crashes.AddRange(error is StoredResultException ? [] : [$"{place}: {error}"]);
            }
        }

        Assert.That(crashes, Is.Empty, () => string.Join('\n', crashes));
    }

    [Test]
    public void An_interrupted_shard_interrupts_the_merge() => Assert.That(
        Merge(Write(Run, 0), Write(Run, 1, notice: new Notice(NoticeKind.Interrupted, "Stopped."))).Verdict,
        Is.EqualTo(Verdict.Interrupted));

    [Test]
    public void Folders_that_are_not_of_one_run_are_refused()
    {
        var first = Write(Run, 0);
        var other = Write(Run with { Plan = Run.Plan with { Warmup = TimeSpan.FromSeconds(1) } }, 1);

        Assert.That(() => Merge(first, first), Throws.TypeOf<StoredResultException>().With.Message.Contains("both shard 1/2"));
        Assert.That(
            () => Merge(first, other), Throws.TypeOf<StoredResultException>().With.Message.Contains("Warm-up: none against \"1s\""));
        Assert.That(() => Merge(first, _scratch.Root), Throws.TypeOf<StoredResultException>().With.Message.Contains("--shard"));
    }

    [TestCase("v2", "v2", "v2")]
    [TestCase(null, "v2", "v2")]
    [TestCase("eu", "us", "eu, us")]
    [TestCase(null, null, null)]
    public void The_shards_labels_are_kept(string? first, string? second, string? merged) =>
        Assert.That(Merge(Write(Run, 0, label: first), Write(Run, 1, label: second)).Label, Is.EqualTo(merged));

    private static RunResult Merge(params string[] folders) => ShardMerge.Of(StoredResult.ReadAll(folders, Journal.Open));

    private string Write(SyntheticRun run, int index, int count = 2, Notice notice = null, string label = null)
    {
        var folder = Directory.CreateDirectory(_scratch[$"shard{index}"]).FullName;
        using var journal = new JournalWriter(
            folder, new JournalHeader(RunResult.CurrentFormatVersion, run.Plan, new Shard(index, count), ["local"], label));
        run.Snapshots().ToList().ForEach(journal.Add);
        if (notice is not null)
        {
            journal.Add(notice);
        }

        return folder;
    }
}
