using Swarm.Cluster.Ssh.Copying;
using Swarm.Cluster.Tests.Support;

namespace Swarm.Cluster.Tests.Ssh;

internal sealed class BuildFolderTests
{
    private static readonly string[] Build = ["Game", "Game.pdb", "libsdk.so", "data/accounts.csv", "runtimes/linux-x64/native/libsdk.so"];

    private static readonly string[] Foreign =
    [
        "swarm.json", "staging.json", ".env", ".ssh/id", "swarm-results/a/report.html", "mine/run.json", "mine/stories/a.txt",
        "key/member.key", "publish/Game.runtimeconfig.json",
    ];

    [TestCase(false, "staging.json", 5)]
    [TestCase(false, "Staging.JSON", 5)]
    [TestCase(true, "staging.json", 3)]
    public void Results_keys_settings_and_other_builds_stay_behind(bool isSingleFile, string config, int copied)
    {
        using var files = new Scratch();
        foreach (var path in Build.Concat(Foreign))
        {
            Directory.CreateDirectory(Path.GetDirectoryName(files[path]));
            File.WriteAllText(files[path], "");
        }

        var found = BuildFolder.FilesOf(new AgentProgram(files.Root, "Game") { IsSingleFile = isSingleFile }, files[config]);

        Assert.That(found, Is.EquivalentTo(Build[..copied]));
    }

    [Test]
    public void A_file_that_changed_after_it_was_hashed_is_not_sent_under_that_hash()
    {
        using var files = new Scratch();
        File.WriteAllText(files["feed"], "one");
        BundleFile[] bundle = [BundleFile.Of(files["feed"], "data/feed")];
        Assert.That(() => Archive.Pack(bundle, _ => { }), Throws.Nothing);

        File.WriteAllText(files["feed"], "three");

        Assert.That(() => Archive.Pack(bundle, _ => { }), Throws.TypeOf<IOException>().With.Message.Contains("changed"));
    }
}
