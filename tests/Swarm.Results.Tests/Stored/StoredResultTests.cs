using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Swarm.Results.Tests.Stored;

public sealed class StoredResultTests
{
    [Test]
    public void A_checkpoint_is_refused_while_its_run_lives_and_is_cut_short_afterwards()
    {
        using var folder = new Scratch();
        using (var checkpoint = new Checkpoint(folder.Root, TimeProvider.System))
        {
            checkpoint.OnProgress(new SyntheticRun().Result() with { IsComplete = false });
            foreach (var path in (string[])[folder.Root, folder[Checkpoint.FileName]])
            {
                Assert.That(() => StoredResult.Read(path), Throws.TypeOf<StoredResultException>().With.Message.Contains("still going on"));
            }
        }

        var result = StoredResult.Read(folder.Root);

        Assert.That((result.Verdict, result.Iterations.Passed, result.Series.Count), Is.EqualTo((Verdict.Interrupted, 2000L, 10)));
        Assert.That(result.Reasons[0], Does.Contain("cut short"));
    }

    [TestCase("result.json", false, Verdict.Interrupted)]
    [TestCase("baseline.json", false, Verdict.Interrupted)]
    [TestCase("checkpoint.json", true, Verdict.Passed)]
    public void Only_a_complete_run_can_have_passed_whatever_its_file_is_called(string name, bool isComplete, Verdict verdict)
    {
        using var folder = new Scratch();
        ResultFile.WriteJson(folder[name], new SyntheticRun { Seconds = 1 }.Result() with { IsComplete = isComplete });

        Assert.That(StoredResult.Read(folder[name]).Verdict, Is.EqualTo(verdict));
    }

    [Test]
    public void A_null_in_a_list_is_refused_with_its_place([Values("operations", "reasons", "failures", "series")] string list)
    {
        using var folder = new Scratch();
        var json = JsonSerializer.SerializeToNode(new SyntheticRun { Seconds = 1 }.Result(), ResultJson.Compact);
        json[list] = JsonNode.Parse("[null]");
        File.WriteAllText(folder["result.json"], json.ToJsonString());

        Assert.That(() => StoredResult.Read(folder.Root), Throws.TypeOf<StoredResultException>().With.Message.Contains($"$.{list}"));
    }

    [TestCase("utf-8")]
    [TestCase("utf-16")]
    public void A_result_that_Windows_saved_again_reads_the_same(string encoding)
    {
        using var folder = new Scratch();
        var json = JsonSerializer.Serialize(new SyntheticRun().Result(), ResultJson.Indented);
        File.WriteAllText(folder["baseline.json"], json.ReplaceLineEndings("\r\n"), Encoding.GetEncoding(encoding));

        Assert.That(JsonSerializer.Serialize(StoredResult.Read(folder["baseline.json"]), ResultJson.Indented), Is.EqualTo(json));
    }

    [TestCase("", "cannot be read as a result")]
    [TestCase("[]", "no formatVersion")]
    [TestCase("""{ "formatVersion": 1 }""", "cannot be read as a result")]
    [TestCase("""{ "formatVersion": 2 }""", "has format version 2")]
    public void A_file_that_is_no_result_is_refused_by_name(string content, string complaint)
    {
        using var folder = new Scratch();
        File.WriteAllText(folder["result.json"], content);

        Assert.That(
            () => StoredResult.Read(folder.Root),
            Throws.TypeOf<StoredResultException>().With.Message.Contains(complaint).And.Message.Contains(folder.Root));
    }
}
