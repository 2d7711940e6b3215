namespace Swarm.Transport.Tests.Carriers;

/// <summary>What RFC 6455 tells a client to refuse, and with which close code.</summary>
public sealed class HandshakeTests
{
    private const string Switching = "Upgrade: websocket\r\nConnection: Upgrade\r\n";
    private const string Deflate = Switching + "Sec-WebSocket-Extensions: permessage-deflate";

    [TestCase("Connection: Upgrade", "lacks the header \"Upgrade: websocket\"")]
    [TestCase("Upgrade: h2c\r\nConnection: Upgrade", "lacks the header \"Upgrade: websocket\"")]
    [TestCase("Upgrade: websocket\r\nConnection: close", "lacks the header \"Connection: Upgrade\"")]
    [TestCase(Switching + "Sec-WebSocket-Accept: second", "Sec-WebSocket-Accept header is missing or wrong")]
    [TestCase(Switching + "Sec-WebSocket-Protocol: chat", "the subprotocol \"chat\", which was not offered")]
    [TestCase(Deflate, "the extension \"permessage-deflate\", which was not offered")]
    [TestCase(Switching + "Sec-WebSocket-Extensions: x-zip", "the extension \"x-zip\"", "x-zip")]
    [TestCase(Deflate + "; server_max_window_bits=16", "invalid parameter \"server_max_window_bits=16\"", "permessage-deflate")]
    [TestCase(Deflate + "; client_max_window_bits=10", "invalid parameter \"client_max_window_bits=10\"", "permessage-deflate")]
    public async Task A_wrong_answer_fails_the_connect(string headers, string cause, string offer = "x-none")
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address(), options => options.Headers["Sec-WebSocket-Extensions"] = offer);
        var connected = bot.Connection.Connect();

        using var socket = await peer.Upgrade(switching: headers + "\r\n");

        Assert.That((await connected.Failure()).Message, Does.Contain(cause));
    }

    [Test]
    public async Task One_of_the_subprotocols_in_a_header_may_be_chosen_and_the_bot_names_itself()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address(), options => options.Headers["Sec-WebSocket-Protocol"] = "v1, v2");
        var connected = bot.Connection.Connect();

        using var socket = await peer.Upgrade("Sec-WebSocket-Protocol: v2\r\n");
        await connected.Soon();

        Assert.That(peer.Request, Has.One.StartsWith("User-Agent: Swarm/").And.None.Contains("Extensions"));
    }

    [TestCase("\u0081\u0002\u00C3(", "its text is not UTF-8", 1007)]
    [TestCase("\u0001\u0001a\u0080\u0001\u00C3", "its text is not UTF-8", 1007)]
    [TestCase("\u0088\u0001\u0003", "it closes with half a code", 1002)]
    [TestCase("\u0088\u0002\u0003\u00ED", "the code 1005, which must not be sent", 1002)]
    [TestCase("\u0088\u0003\u0003\u00E8\u00FF", "its reason for closing is not UTF-8", 1007)]
    [TestCase("\u0083\0", "its opcode is 3", 1002)]
    public async Task A_bad_frame_is_answered_with_its_close_code(string bytes, string cause, int code)
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address());
        var call = bot.Call();
        using var socket = await peer.Upgrade();
        await socket.Next();

        await peer.Write(bytes);

        Assert.That((await call.Failure()).Message, Does.EndWith(cause));
        Assert.That((await socket.Next(), (int)socket.CloseStatus), Is.EqualTo(((Wire.Envelope)null, code)));
    }

    [Test]
    public async Task A_letter_may_be_split_between_fragments()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address(), options => options.Codec = _ => new OpcodeCodec());
        var call = bot.Call();
        using var socket = await peer.Upgrade();
        await socket.ReceiveAsync(new byte[16], default).Soon();

        await peer.Write("\u0001\u0004\u0001\u0012\u0002\u00C3\u0080\u0001\u00A9");

        Assert.That((await call).Text, Is.EqualTo("é"));
    }
}
