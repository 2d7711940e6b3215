using System.Text;
using Swarm.Core.Blackboard;

namespace Swarm.Core.Tests.Blackboard;

internal sealed class FeedFileTests
{
    private const string Clean = "user name,level\nZoë,3\n\"Lee, \"\"Ace\"\"\",12\n";

    private static readonly Account[] Expected = [new("Zoë", 3), new("Lee, \"Ace\"", 12)];

    private string _file;

    [SetUp]
    public void CreateFile() => _file = Path.GetTempFileName();

    [TearDown]
    public void DeleteFile() => File.Delete(_file);

    [Test]
    public void Every_Unicode_encoding_reads_the_same([Values("utf-8", "utf-16", "utf-16BE")] string name, [Values] bool marked)
    {
        var encoding = Encoding.GetEncoding(name);

        Assert.That(Read([.. marked ? encoding.GetPreamble() : [], .. encoding.GetBytes(Clean)]), Is.EqualTo(Expected));
    }

    [TestCase("USER_NAME;Level\r\nZoë;3\r\n\"Lee, \"\"Ace\"\"\";12")]
    [TestCase("Level\tUserName\tnotes\r3.0\tZoë\t\r12\tLee, \"Ace\"\tx\r")]
    [TestCase("sep=;\nuser name;level;;\nZoë;3;;\n;;;\n\nLee, \"Ace\";12;;\n")]
    [TestCase("Accounts, 5\" screens\n\n user name , level \n Zoë , 3 \nuser name,level\n \"Lee, \"\"Ace\"\"\" ,\"12\"\n")]
    [TestCase("{\"userName\":\"Zoë\",\"level\":3}\r\n\r\n{\"user_name\":\"Lee, \\\"Ace\\\"\",\"Level\":\"12\",\"more\":[]},")]
    public void Files_as_people_save_them_read_the_same(string text) =>
        Assert.That(Read(Encoding.UTF8.GetBytes(text)), Is.EqualTo(Expected));

    [TestCase("", "has no rows")]
    [TestCase("username,level\n", "has no rows")]
    [TestCase("ada,3\n", "has no header")]
    [TestCase("title\nusername,lvl\nada,3\n", "line 2: the header \"username,lvl\" lacks Level")]
    [TestCase("title\r\nusername,level\r\n\r\nada,three\r\n", "line 4: Level is \"three\". Write a whole number")]
    [TestCase("username,level\nada,1,200\n", "line 2: there are 3 values under 2 headings")]
    [TestCase("username,level\nada,3\nTotal\n", "line 3: there is no value for Level")]
    [TestCase("username,level\na\"da,3\nbo\"b,4\n", "line 2: a quote is not closed")]
    [TestCase("username,level,Level\nada,3,4\n", "Level is given twice")]
    [TestCase("username,level,admin\nada,3,maybe\n", "Admin is \"maybe\". Write true or false")]
    [TestCase("{\"username\":\"ada\",\"level\":3}\n{\"username\":\n", "line 2: this is not one whole JSON object")]
    public void A_file_that_cannot_be_trusted_is_refused_with_the_cause_and_line(string text, string message) =>
        Assert.That(() => Read(Encoding.UTF8.GetBytes(text)), Throws.TypeOf<FeedException>().With.Message.Contains(message));

    [Test]
    public void A_legacy_code_page_is_refused_rather_than_guessed() =>
        Assert.That(
            () => Read(Encoding.Latin1.GetBytes(Clean)),
            Throws.TypeOf<FeedException>().With.Message.Contains("line 2: the text is not"));

    [Test]
    public void The_feeds_that_a_scenario_keeps_are_checked_without_running_it() =>
        Assert.That(FeedFile.Check(new LogIn()), Has.Exactly(1).Items.And.All.Contains("\"accounts.csv\" was not found"));

    private Account[] Read(byte[] content)
    {
        File.WriteAllBytes(_file, content);
        var rows = FeedFile.Read(new Feed<Account>(_file, FeedMode.Unique));
        return [.. Enumerable.Range(0, rows.Count).Select(rows.Get<Account>)];
    }

    private sealed record Account(string UserName, int Level, bool Admin = false);

    private sealed class LogIn : ScenarioBase
    {
        public static readonly Feed<Account> Accounts = new("accounts.csv", FeedMode.Leased);

        public override Task Run(ISwarmAgent swarm) => Task.CompletedTask;
    }
}
