using System.Net.Http.Json;
using System.Text;
using Google.Protobuf.WellKnownTypes;
using Swarm.Abstractions;
using Swarm.Bots.Stories;

namespace Swarm.Bots.Tests.Stories;

public sealed class StorySecretsTests
{
    private const string Password = "hush ö&\"<9>/+";

    private static readonly Operation Call = new(OperationKind.Call, "Login");

    private LearnedSecrets _learned;
    private FlightRecorder _recorder;

    private static IEnumerable<TestCaseData> Carriers => new (string Name, object Content)[]
    {
        ("object", new { User = "ada", Pwd = Password }),
        ("map", new Dictionary<string, string> { ["steam_ticket"] = Password }),
        ("protobuf", new Struct { Fields = { ["password"] = Value.ForString(Password) } }),
        ("JSON in a field", new StringValue { Value = System.Text.Json.JsonSerializer.Serialize(new { password = Password }) }),
        ("JSON in bytes", System.Text.Json.JsonSerializer.SerializeToUtf8Bytes(new { otp = Password })),
        ("metadata", new Grpc.Core.Metadata { { "x-api-key", Password } }),
        ("URL", new Uri($"http://localhost/?token={Uri.EscapeDataString(Password)}&a=1")),
        ("form", new HttpRequestMessage { Content = new FormUrlEncodedContent([new("password", Password), new("a", "1")]) }),
        ("JSON body", new HttpRequestMessage { Content = JsonContent.Create(new { Password }) }),
        ("multipart", new HttpRequestMessage { Content = new MultipartFormDataContent { { new StringContent(Password), "pw" } } }),
    }.Select(carrier => new TestCaseData(carrier.Content).SetArgDisplayNames(carrier.Name));

    [SetUp]
    public void Create() => _recorder = new FlightRecorder(TimeProvider.System, RecorderLimits.Load, _learned = new LearnedSecrets(2000));

    [TestCase("""42["login",{"password":"x"}]""", """42["login",{"password":"***"}]""")]
    [TestCase("""{"body":"{\"pwd\":\"a\",\"n\":1}"}""", """{"body":"{\"pwd\":\"***\",\"n\":1}"}""")]
    [TestCase("""{"otp":123456,"newPIN":"12","psnAuthCode":"c"}""", """{"otp":"***","newPIN":"***","psnAuthCode":"***"}""")]
    [TestCase("""{"xboxTicket":"a","credentials":{"a":[1]},"n":1}""", """{"xboxTicket":"***","credentials":"***","n":1}""")]
    [TestCase("user=ada&user%5Bpassword%5D=p%20w&next=1", "user=ada&user%5Bpassword%5D=***&next=1")]
    [TestCase("GET http://ada:pw1@host/a?token=abc&page=2", "GET http://ada:***@host/a?token=***&page=2")]
    [TestCase("Authorization: Bearer abc.123", "Authorization: Bearer ***")]
    [TestCase("Login { User = ada, Password = hunter2 }", "Login { User = ada, Password = *** }")]
    [TestCase("<pin>12</pin>", "<pin>***</pin>")]
    [TestCase("""{"password":"cut sho""", """{"password":"***""")]
    public void The_value_of_a_secret_name_is_hidden_in_any_text(string text, string shown) => Assert.That(Tell(text), Is.EqualTo(shown));

    [TestCase("""{"tokenLifetimeMs":900,"ping":12,"shipping":"air","ticketCount":3,"ticketId":"t-1","arenaTokens":250}""")]
    [TestCase("""{"battlePass":"gold","hasPassword":true,"token_type":"Bearer","nextPageToken":"p2","pinned":"a"}""")]
    [TestCase("Invalid token: expired. Basic authentication failed. POST /token: 401 Unauthorized")]
    [TestCase("token => token.Pin == 1234")]
    public void Harmless_text_stays_readable(string text) => Assert.That(Tell(text), Is.EqualTo(text));

    [TestCaseSource(nameof(Carriers))]
    public void A_value_stays_secret_in_every_encoding_after_its_message_has_left_the_ring(object content)
    {
        _recorder.OnContent(content);
        var bytes = Encoding.UTF8.GetBytes($"ada:{Password}");
        string[] forms =
        [
            Password, Uri.EscapeDataString(Password), System.Net.WebUtility.UrlEncode(Password), System.Net.WebUtility.HtmlEncode(Password),
            System.Text.Json.JsonEncodedText.Encode(Password).Value, Convert.ToBase64String(bytes), Convert.ToHexString(bytes),
        ];

        Assert.That(Tell(string.Join(" | ", forms)), Is.EqualTo(string.Join(" | ", forms.Select(_ => "***"))));
    }

    [TestCase("4821", "4821 is wrong: 148215 coins, 4821.5 ms", "*** is wrong: 148215 coins, 4821.5 ms")]
    [TestCase("1", "PIN 1 is wrong. Expected: 1, got 10", "PIN *** is wrong. Expected: 1, got 10")]
    public void A_short_secret_garbles_no_other_word_or_number(string pin, string text, string shown)
    {
        _recorder.OnStarted(null, Call, 0, new { Pin = pin }, 1);

        Assert.That(Tell(text), Is.EqualTo(shown));
    }

    [Test]
    public void Another_instance_s_PIN_is_hidden_only_where_it_is_called_one()
    {
        new InstanceSecrets(_learned).Add("4821");

        Assert.That(Tell("4821 coins, wrong PIN 4821"), Is.EqualTo("4821 coins, wrong PIN ***"));
    }

    [Test]
    public void The_first_of_a_thousand_tokens_is_hidden_and_memory_is_bounded()
    {
        static string Token(int number) => $"t{number}-{new string('z', number % 100)}-end";
        void Replace(int from, int count) => Enumerable.Range(from, count).Select(Token).ToList().ForEach(_recorder.Secrets.AddToken);

        Replace(0, 1000);
        Assert.That(Tell($$"""{"session":"{{Token(0)}}"} {{Token(99)}} b"""), Is.EqualTo("""{"session":"***"} *** b"""));

        Replace(1000, 4000);
        Assert.That(Tell(Token(1)), Is.EqualTo(Token(1)));
    }

    [Test]
    public void A_secret_that_a_later_push_names_is_hidden_in_earlier_steps()
    {
        var push = new Operation(OperationKind.Push, "Chat");
        _recorder.OnFinished(null, new Sample(push, 1, 1) { Message = new { Text = "say hush-99" } });
        _recorder.OnFinished(null, new Sample(push, 2, 2) { Message = new { Text = """{"token":"hush-99"}""" } });

        Assert.That(StoryText.Full(_recorder.Tell("a", null, text => text)), Has.None.Contains("hush"));
    }

    [Test]
    public void Searching_a_message_without_secrets_allocates_nothing()
    {
        var message = new Api { Name = "ping: shipping", Methods = { new Method { Name = "a" } } };
        _recorder.OnContent(message);
        var before = GC.GetAllocatedBytesForCurrentThread();

        _recorder.OnContent(message);

        Assert.That(GC.GetAllocatedBytesForCurrentThread() - before, Is.Zero);
    }

    private string Tell(string failure) => _recorder.Tell("a", new StoryFailure(failure, 9, null), text => text).Steps[^1].Name;
}
