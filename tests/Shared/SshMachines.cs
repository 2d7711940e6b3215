using System.Diagnostics;
using System.Globalization;
using System.Runtime.InteropServices;

namespace Swarm.Tests.Shared;

/// <summary>
/// Machines for <c>--ssh</c>: each is a network namespace with a real sshd, a home folder and a web server of its own, and has no route to
/// the controller. The keys, the known hosts and both configurations are the test's own. It needs root.
/// </summary>
internal sealed class SshMachines : IDisposable
{
    /// <summary>On each machine, its own web server.</summary>
    public const string WebServer = "http://127.0.0.1:8080/";

    private readonly string _root = Directory.CreateTempSubdirectory("swarm-ssh-").FullName;
    private readonly List<string> _spaces = [];
    private readonly List<Process> _servers = [];

    public SshMachines()
    {
        Directory.CreateDirectory("/run/sshd");
        Directory.CreateDirectory(Desk);
        Directory.CreateDirectory(At("bin"));
        Array.ForEach(["user", "host", "other"], key => Run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", At(key)));

        // A careless configuration, which Swarm must not let a host key through by.
        File.WriteAllText(At("ssh_config"), $"""
            IdentityFile {At("user")}
            IdentitiesOnly yes
            IdentityAgent none
            UserKnownHostsFile {At("known_hosts")}
            GlobalKnownHostsFile /dev/null
            StrictHostKeyChecking no
            RequestTTY force
            Host * !10.*
            ProxyCommand ip netns exec {SpaceOf("%n")} /usr/sbin/sshd -i -f {At("%n")}/sshd_config
            """);
        File.WriteAllText(At("bin/ssh"), $"#!/bin/sh\nexec ip netns exec {AddSpace("desk")} /usr/bin/ssh -F {At("ssh_config")} \"$@\"\n");
        Run("chmod", "+x", At("bin/ssh"));
    }

    public static string DotnetRoot => Path.GetFullPath(Path.Combine(RuntimeEnvironment.GetRuntimeDirectory(), "..", "..", ".."));

    /// <summary>The controller's working folder, which the machines cannot see.</summary>
    public string Desk => At("the desk");

    /// <summary>What the controller runs with, so that its <c>ssh</c> reads the test's configuration.</summary>
    public string SearchPath => $"{At("bin")}:{Environment.GetEnvironmentVariable("PATH")}";

    /// <summary>Runs a program to its end, and gives what it printed.</summary>
    public static string Run(string program, params string[] arguments)
    {
        using var process = Process.Start(new ProcessStartInfo(program, arguments) { RedirectStandardOutput = true });
        var output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        Assert.That(process.ExitCode, Is.Zero, $"{program} {string.Join(' ', arguments)}");
        return output;
    }

    /// <param name="name">What <c>--ssh</c> calls it.</param>
    /// <param name="profile">Shell commands that each login runs.</param>
    /// <param name="knownKey">What the known hosts have for it: its own key, <c>other</c>, or null for none.</param>
    /// <param name="hasDotnet">Whether <c>dotnet</c> is on its PATH.</param>
    public SshMachines Add(string name, string profile = "", string knownKey = "host", bool hasDotnet = true)
    {
        var tools = Directory.CreateDirectory(At($"{name}/bin")).FullName;
        Directory.CreateDirectory(HomeOf(name));
        foreach (var tool in "sh uname ldd grep head mkdir chmod rm rmdir find ln cp mv cat wc sleep tar gzip".Split(' '))
        {
            File.CreateSymbolicLink(Path.Combine(tools, tool), $"/usr/bin/{tool}");
        }

        if (hasDotnet)
        {
            File.CreateSymbolicLink(Path.Combine(tools, "dotnet"), Path.Combine(DotnetRoot, "dotnet"));
        }

        // "ip netns exec" gives it mounts of its own, so the desk is hidden from it alone.
        File.WriteAllText(At($"{name}/login"), $"""
            mount -t tmpfs none "{Desk}"
            printf 'Welcome, with no end of line'
            export HOME="{HomeOf(name)}" PATH={tools}
            {profile}
            exec sh -c "$SSH_ORIGINAL_COMMAND"
            """);
        File.WriteAllText(At($"{name}/sshd_config"), $"""
            HostKey {At("host")}
            AuthorizedKeysFile {At("user.pub")}
            StrictModes no
            PidFile none
            PermitUserRC no
            DisableForwarding yes
            MaxSessions 1
            ForceCommand exec sh {At($"{name}/login")}
            """);
        File.WriteAllText(At($"{name}/nginx.conf"), $$"""
            daemon off; master_process off; pid nginx.pid; events {}
            http { log_format uri $request_uri; access_log requests uri; server { listen 127.0.0.1:8080; return 200; } }
            """);
        AddSpace(name);
        Know(name, knownKey);
        Serve(name, 8080, "nginx", "-e", "stderr", "-p", At(name), "-c", "nginx.conf");
        return this;
    }

    /// <summary>Lets ssh reach a machine by TCP as well, over a cable that <see cref="CutCable"/> cuts. Gives its address.</summary>
    public string AddCable(string name)
    {
        Ip("desk", $"link add cable up type veth peer name cable netns {SpaceOf(name)}");
        Ip("desk", "address add 10.78.0.1/24 dev cable");
        Ip(name, "address add 10.78.0.2/24 dev cable");
        Ip(name, "link set cable up");
        Know("[10.78.0.2]:2222", "host");
        Serve(name, 2222, "/usr/sbin/sshd", "-D", "-f", At($"{name}/sshd_config"), "-o", "ListenAddress=10.78.0.2:2222");
        return "root@10.78.0.2:2222";
    }

    /// <summary>Neither end is told: packets just stop arriving.</summary>
    public void CutCable() => Ip("desk", "link set cable down");

    public string SpaceOf(string name) => $"{Path.GetFileName(_root)}-{name}";

    public string HomeOf(string name) => At($"{name}/it's a home");

    /// <summary>The paths that its web server has been asked for.</summary>
    public string[] RequestsOn(string name) => File.ReadAllLines(At($"{name}/requests"));

    /// <summary>The command lines of its processes, apart from its two servers'. The controller's ssh runs on <c>desk</c>.</summary>
    public List<string> ProcessesOn(string name) =>
    [
        .. IdsOn(SpaceOf(name)).Select(CommandLineOf).Where(line => line.Length > 0 && !line.StartsWith("nginx", StringComparison.Ordinal)
            && !line.StartsWith("sshd", StringComparison.Ordinal)),
    ];

    /// <summary>Kills its one process that has this word on its command line.</summary>
    public void Kill(string name, string word) =>
        Run("sh", "-c", "kill -KILL $0", IdsOn(SpaceOf(name)).Single(id => CommandLineOf(id).Split(' ').Contains(word)));

    /// <summary>The local addresses of its listening TCP sockets.</summary>
    public string[] PortsOn(string name) =>
    [
        .. Run("ip", "netns", "exec", SpaceOf(name), "ss", "-Hltn").Split('\n', StringSplitOptions.RemoveEmptyEntries)
            .Select(line => line.Split(' ', StringSplitOptions.RemoveEmptyEntries)[3]),
    ];

    public void Dispose()
    {
        foreach (var space in _spaces)
        {
            // Only this test has put processes into the namespace.
            Run("sh", ["-c", "kill -KILL \"$@\" 2>/dev/null; true", "sh", .. IdsOn(space)]);
            Run("ip", "netns", "delete", space);
        }

        _servers.ForEach(server => server.Dispose());
        Directory.Delete(_root, recursive: true);
    }

    private static string[] IdsOn(string space) => Run("ip", "netns", "pids", space).Split('\n', StringSplitOptions.RemoveEmptyEntries);

    private static string CommandLineOf(string id)
    {
        try
        {
            return File.ReadAllText($"/proc/{id}/cmdline").Replace('\0', ' ');
        }
        catch (IOException)
        {
            return "";
        }
    }

    private string At(string path) => Path.Combine(_root, path);

    private void Ip(string name, string line) => Run("ip", ["-n", SpaceOf(name), .. line.Split(' ')]);

    private string AddSpace(string name)
    {
        Run("ip", "netns", "add", SpaceOf(name));
        _spaces.Add(SpaceOf(name));
        Ip(name, "link set lo up");
        return SpaceOf(name);
    }

    private void Know(string host, string key) =>
        File.AppendAllText(At("known_hosts"), key is null ? "" : $"{host.ToLowerInvariant()} {File.ReadAllText(At($"{key}.pub"))}");

    private void Serve(string name, int port, params string[] command)
    {
        _servers.Add(Process.Start("ip", ["netns", "exec", SpaceOf(name), .. command]));
        var ending = $":{port.ToString(CultureInfo.InvariantCulture)}";
        while (!PortsOn(name).Any(address => address.EndsWith(ending, StringComparison.Ordinal)))
        {
            Assert.That(_servers[^1].WaitForExit(20), Is.False, $"{command[0]} has ended.");
        }
    }
}
