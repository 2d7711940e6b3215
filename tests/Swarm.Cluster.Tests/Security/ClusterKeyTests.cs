using System.Net;
using System.Text.RegularExpressions;
using Microsoft.Extensions.Hosting;
using Swarm.Agent.Configuration;
using Swarm.Cluster.Connection;
using Swarm.Cluster.Security;
using Swarm.Cluster.TestAgent;
using Swarm.Cluster.Tests.Support;

namespace Swarm.Cluster.Tests.Security;

[Parallelizable(ParallelScope.All)]
internal sealed class ClusterKeyTests
{
    private Scratch _keys;
    private HostedCluster _cluster;

    [OneTimeSetUp]
    public async Task StartCluster()
    {
        _keys = new Scratch();
        await HostedCluster.Command($"cluster-key {_keys["ours"]}");
        await HostedCluster.Command($"cluster-key {_keys["theirs"]}");
        _cluster = new HostedCluster(KeyFolder.Read(_keys["ours"]));
        _cluster.AddAgent("a");
    }

    [OneTimeTearDown]
    public void StopCluster()
    {
        _cluster.Dispose();
        _keys.Dispose();
    }

    [Test]
    public async Task A_run_with_the_key_passes()
    {
        var (exit, output) = await _cluster.Run("run", $"Knock --agents 1 --key {_keys["ours"]}");

        Assert.That(exit, Is.Zero, output);
    }

    [Test]
    public async Task A_client_with_no_key_or_another_cluster_s_is_refused()
    {
        var refused = await Task.WhenAll(
            _cluster.Run("none", "Knock --agents 1"), HostedCluster.Command($"agent --join {_cluster.Address} --key {_keys["theirs"]}"));

        Assert.That(refused.Select(client => client.Output), Is.All.Contains("refused the connection"));
        Assert.That(refused.Select(client => client.Exit), Is.All.EqualTo(2));
    }

    [Test]
    public async Task The_silo_itself_refuses_a_client_that_trusts_it_but_holds_another_cluster_s_certificate()
    {
        var ours = KeyFolder.Read(_keys["ours"]);
        var theirs = new Orleans.Connections.Security.TlsOptions();
        KeyFolder.Read(_keys["theirs"]).Configure(theirs);
        using var client = OrleansHost.Create().UseOrleansClient(builder => builder
            .UseStaticClustering(IPEndPoint.Parse(_cluster.Address))
            .UseConnectionRetryFilter((_, _) => Task.FromResult(false))
            .UseTls(tls =>
            {
                ours.Configure(tls);
                tls.LocalCertificate = theirs.LocalCertificate;
            })).Build();

        await Assert.ThatAsync(() => client.StartAsync(), Throws.InstanceOf<OrleansException>());
    }

    [Test]
    public async Task Listening_beyond_loopback_needs_a_key()
    {
        // The address to advertise is left out, so that the silo would not start even if the key went unchecked.
        var (exit, output) = await HostedCluster.Command("silo --listen 0.0.0.0");

        Assert.That(output, Does.Contain("is not loopback, so it needs mutual TLS"));
        Assert.That(exit, Is.EqualTo(2));
    }

    [TestCase("localhost,127.0.0.2:1,[::1]", false)]
    [TestCase("localhost,silo.invalid", true)]
    public void Joining_beyond_loopback_needs_a_key(string silos, bool isRefused)
    {
        var problems = new Problems();

        ClusterSettings.KeyToJoin(SettingValues.Empty.With(ClusterSettings.Join, silos), problems);

        Assert.That(problems.ThrowIfAny, isRefused ? Throws.TypeOf<UsageException>().With.Message.Contains("--key") : Throws.Nothing);
    }

    [Test]
    public async Task A_key_is_private_to_its_owner_and_is_never_overwritten()
    {
        Assert.That((await HostedCluster.Command($"cluster-key {_keys["ours"]}")).Output, Does.Contain("already holds"));
        if (!OperatingSystem.IsWindows())
        {
            Assert.That(File.GetUnixFileMode(_keys["ours/member.key"]), Is.EqualTo(UnixFileMode.UserRead | UnixFileMode.UserWrite));
        }
    }

    [Test]
    public async Task Processes_that_start_together_make_one_private_key_and_refuse_it_once_others_can_read_it()
    {
        var folder = _keys["home/own"];

        var keys = await Task.WhenAll(Enumerable.Range(0, 4).Select(_ => Task.Run(() => KeyFolder.ReadOrCreate(folder))));

        Assert.That(keys.Select(key => key.ToLine()).Distinct().Count(), Is.EqualTo(1));
        Assert.That(Directory.GetDirectories(_keys["home"]), Has.Length.EqualTo(1));
        if (!OperatingSystem.IsWindows())
        {
            Assert.That(File.GetUnixFileMode(folder), Is.EqualTo((UnixFileMode)0b111_000_000));
            File.SetUnixFileMode(Path.Combine(folder, ClusterKey.KeyFile), UnixFileMode.UserRead | UnixFileMode.OtherRead);
            Assert.That(() => KeyFolder.ReadOrCreate(folder), Throws.TypeOf<FormatException>().With.Message.Contains("other users"));
        }
    }

    [Test, Platform("Linux")]
    public async Task A_silo_with_no_key_admits_its_own_user_and_refuses_one_with_another_home()
    {
        using var processes = new ProcessSet();
        Child As(string user, string line) => processes.Start(
            "env", [$"XDG_DATA_HOME={processes.Files[user]}", "dotnet", typeof(TestAgentApp).Assembly.Location, .. line.Split(' ')]);
        var silo = As("ada", "silo --listen 127.0.0.1:0");
        await silo.Says("for this user alone");
        var join = $"agent --join {Regex.Match(silo.Output, @"[\d.]+:\d+").Value}";

        var (own, other) = (As("ada", join), As("bob", join));

        await Task.WhenAll(own.Says("has joined"), other.Exits(2), other.Says("refused the connection"));
    }

    [Test]
    public void Missing_mixed_and_expired_files_are_refused()
    {
        Directory.CreateDirectory(_keys["bad"]);
        Assert.That(() => KeyFolder.Read(_keys["bad"]), Throws.TypeOf<FormatException>().With.Message.Contains("ca.crt"));

        foreach (var (name, text) in ClusterKey.Create(DateTimeOffset.UtcNow.AddDays(-9), DateTimeOffset.UtcNow.AddDays(-2)))
        {
            File.WriteAllText(_keys[$"bad/{name}"], text);
        }

        Assert.That(() => KeyFolder.Read(_keys["bad"]), Throws.TypeOf<FormatException>().With.Message.Contains("is not between"));
        File.Copy(_keys["ours/member.key"], _keys["bad/member.key"], overwrite: true);
        Assert.That(() => KeyFolder.Read(_keys["bad"]), Throws.TypeOf<FormatException>());
    }
}
