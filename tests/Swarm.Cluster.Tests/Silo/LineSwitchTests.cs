using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Authentication;
using Swarm.Cluster.Protocol;
using Swarm.Cluster.Security;
using Swarm.Cluster.Silo;

namespace Swarm.Cluster.Tests.Silo;

[Parallelizable]
internal sealed class LineSwitchTests
{
    private readonly ClusterKey _key = ClusterKey.CreateLasting();
    private SiloHost _silo;

    [OneTimeSetUp]
    public void StartSilo() => _silo = SiloHost.Start(new SiloOptions(new IPEndPoint(IPAddress.Loopback, 0), _key), default);

    [OneTimeTearDown]
    public void StopSilo() => _silo.Dispose();

    [Test]
    public void A_member_is_answered() => Assert.That(IsAnswered(_key.ForClient()), Is.True);

    [TestCase(true)]
    [TestCase(false)]
    public void A_process_with_another_key_or_none_is_not(bool hasKey)
    {
        var stranger = _key.ForClient();
        stranger.AllowTlsResume = false;
        stranger.LocalCertificateSelectionCallback =
            hasKey ? ClusterKey.CreateLasting().ForClient().LocalCertificateSelectionCallback : null;

        Assert.That(IsAnswered(stranger), Is.False);
    }

    [Test]
    public void A_silo_with_another_key_is_not_trusted() => Assert.That(
        () => Dial(ClusterKey.CreateLasting().ForClient()).Dispose(), Throws.TypeOf<AuthenticationException>());

    private SslStream Dial(SslClientAuthenticationOptions terms)
    {
        var socket = new Socket(SocketType.Stream, ProtocolType.Tcp);
        socket.Connect(_silo.Address);
        var line = new SslStream(new NetworkStream(socket, ownsSocket: true));
        line.AuthenticateAsClient(terms);
        return line;
    }

    private bool IsAnswered(SslClientAuthenticationOptions terms)
    {
        try
        {
            using var line = Dial(terms);
            line.Write([.. LineFormat.Greeting, .. LineFormat.Pack<RunCall>(new ClockCall("any"))]);
            return line.ReadByte() >= 0;
        }
        catch (Exception error) when (error is IOException or AuthenticationException)
        {
            return false;
        }
    }
}
