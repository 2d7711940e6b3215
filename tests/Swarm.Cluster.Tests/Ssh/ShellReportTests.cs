using Swarm.Agent.Configuration;
using Swarm.Cluster.Ssh;
using Swarm.Cluster.Ssh.Copying;

namespace Swarm.Cluster.Tests.Ssh;

internal sealed class ShellReportTests
{
    private static readonly SshHost Host = new(null, "load1", null);

    private static readonly AgentProgram Portable = new("", "Game")
    {
        Frameworks = [Framework.Parse("Microsoft.NETCore.App 10.0.0"), Framework.Parse("Microsoft.AspNetCore.App 10.0.0")],
    };

    [Test]
    public void The_first_dotnet_with_every_framework_is_used()
    {
        var report = Report(
            "Linux aarch64 ",
            ("dotnet", "/usr/bin/dotnet"),
            ("runtime", "Microsoft.NETCore.App 10.0.3 [/usr]"),
            ("dotnet", "/home/a b/.dotnet/dotnet"),
            ("runtime", "Microsoft.AspNetCore.App 10.0.1 [/home/a b]"),
            ("runtime", "Microsoft.NETCore.App 10.0.1 [/home/a b]"));

        Assert.That(report.DotnetFor(Portable, Host), Is.EqualTo("/home/a b/.dotnet/dotnet"));
    }

    [Test]
    public void A_later_major_version_does_only_if_the_program_says_so()
    {
        var report = Report(
            "Darwin arm64 ", ("dotnet", "d"), ("runtime", "Microsoft.NETCore.App 11.0.0"), ("runtime", "Microsoft.AspNetCore.App 11.0.0"));

        Assert.That(report.DotnetFor(Portable with { TakesLaterMajor = true }, Host), Is.EqualTo("d"));
        Assert.That(() => report.DotnetFor(Portable, Host), Throws.TypeOf<UsageException>().With.Message.Contains("-r osx-arm64"));
    }

    [TestCase("Linux x86_64 ", "linux-x64", null)]
    [TestCase("Linux x86_64 ", "ubuntu.24.04-x64", null)]
    [TestCase("Linux aarch64 ", "linux-x64", "-r linux-arm64")]
    [TestCase("Linux x86_64 ld-musl", "linux-x64", "-r linux-musl-x64")]
    [TestCase("Linux x86_64 ", "win-x64", "-r linux-x64")]
    public void A_self_contained_build_needs_no_dotnet_but_must_be_for_the_machine(string system, string platform, string? cure) =>
        Assert.That(
            () => Report(system).DotnetFor(new AgentProgram("", "Game") { Platform = platform }, Host),
            cure is null ? Is.Empty : Throws.TypeOf<UsageException>().With.Message.Contains(cure));

    private static ShellReport Report(string system, params (string, string)[] more) =>
        ShellReport.Of([("system", system), ("folder", "/run"), ("results", "/results"), .. more]);
}
