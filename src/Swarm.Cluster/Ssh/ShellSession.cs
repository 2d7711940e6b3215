using System.Security.Cryptography;
using System.Text;
using Swarm.Cluster.Ssh.Copying;
using static System.FormattableString;

namespace Swarm.Cluster.Ssh;

/// <summary>
/// The controller's half of the dialogue with <see cref="SessionScript"/>. It sends nothing until the script says that it is ready, since
/// a shell's tools may read more than they were asked to. Each step throws an <see cref="IOException"/> if the session ends.
/// </summary>
internal sealed class ShellSession(SshProcess ssh, Bundle bundle)
{
    private const int LongestLine = 64 * 1024;

    private readonly string _id = RandomNumberGenerator.GetHexString(16, lowercase: true);

    public ShellReport Survey()
    {
        Send(SessionScript.Of(_id, bundle));
        return ShellReport.Of(ReadUntil("ready"));
    }

    public void Copy(IEnumerable<BundleFile> files) => Archive.Pack(files, part =>
    {
        Send(Invariant($"part {part.Length}\n"));
        ReadUntil("ready");
        Send(part.Span);
        ReadUntil("ready");
    });

    /// <summary>Starts the program. From here on the session carries frames.</summary>
    /// <param name="dotnet">Empty for a program that starts by itself.</param>
    public void Start(string dotnet)
    {
        Send($"start {dotnet}\n");
        ReadUntil("starting");
    }

    private void Send(string text) => Send(Encoding.UTF8.GetBytes(text));

    private void Send(ReadOnlySpan<byte> bytes)
    {
        try
        {
            ssh.ToMachine.Write(bytes);
            ssh.ToMachine.Flush();
        }
        catch (IOException error)
        {
            throw new EndOfStreamException(error.Message, error);
        }
    }

    private List<(string Key, string Value)> ReadUntil(string last)
    {
        List<(string Key, string Value)> said = [];
        while (true)
        {
            // A banner need not end its last line.
            if (ReadLine().Split($"{_id} ", 2) is [_, var line])
            {
                if (line == last)
                {
                    return said;
                }

                said.Add(line.Split(' ', 2) is [var key, var value] ? (key, value) : (line, ""));
            }
        }
    }

    private string ReadLine()
    {
        List<byte> line = [];
        while (line.Count < LongestLine && ssh.FromMachine.ReadByte() is not '\n' and var next)
        {
            line.Add(next >= 0 ? (byte)next : throw new EndOfStreamException());
        }

        return Encoding.UTF8.GetString([.. line]);
    }
}
