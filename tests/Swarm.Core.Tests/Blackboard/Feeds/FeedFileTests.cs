using System.Globalization;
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

    [TestCase("utf-8", false)]
    [TestCase("utf-8", true)]
    [TestCase("utf-16", true)]
    [TestCase("utf-16BE", true)]
    public void UTF_8_and_what_a_mark_says_read_the_same(string name, bool marked)
    {
        var encoding = Encoding.GetEncoding(name);

        Assert.That(Read([.. marked ? encoding.GetPreamble() : [], .. encoding.GetBytes(Clean)]), Is.EqualTo(Expected));
    }

    [Test]
    public void UTF_16_without_its_mark_is_refused() =>
        Assert.That(() => Read(Encoding.Unicode.GetBytes(Clean)), Throws.TypeOf<FeedException>().With.Message.Contains("not UTF-8"));

    [TestCase("code,text\na,1\nb,2\ncode,text,region\nc,3,us", "a/1/ b/2/ c/3/us")]
    [TestCase("code,text\na,1\ntext,code\n2,b", "a/1/ b/2/")]
    [TestCase("code,text,region\na,1,us\n\uFEFFText,Code\n2,b", "a/1/us b/2/")]
    [TestCase("code,text\ncode,1\nb,Text", "code/1/ b/Text/")]
    [TestCase("code,text\na,5\" screen\nb,7\" screen", "a/5\" screen/ b/7\" screen/")]
    [TestCase("code,text\na,\"Ace\" Lee\nb,\"two\r\n\r\nlines\"", "a/Ace Lee/ b/two\n\nlines/")]
    [TestCase("Exported,today\n\ncode,text\na,1", "a/1/")]
    public void No_row_is_lost_or_changed(string text, string rows) => Assert.That(
        string.Join(' ', Read<Line>(Encoding.UTF8.GetBytes(text)).Select(row => $"{row.Code}/{row.Text}/{row.Region}")), Is.EqualTo(rows));

    [Test]
    public void In_one_column_a_value_that_repeats_the_heading_is_not_skipped_in_silence()
    {
        Assert.That(() => Read<Word>("text\na\ntext\nb"u8.ToArray()), Throws.TypeOf<FeedException>().With.Message.Contains("line 3"));
        Assert.That(Read<Word>("TEXT\na\ntext\nb"u8.ToArray()).Select(row => row.Text), Is.EqualTo(["a", "text", "b"]));
        Assert.That(Read<Priced>("price\n1\nprice\n2"u8.ToArray()).Select(row => row.Price), Is.EqualTo([1m, 2m]));
    }

    [TestCase("1,250|2,5", "1.250 2.5")]
    [TestCase("1.250|1.200,5", "1250 1200.5")]
    [TestCase("1,250|1,200.5", "1250 1200.5")]
    [TestCase("1.250|-3", "1.250 -3")]
    [TestCase("1,250|3", "line 2: Price is \"1,250\", whose mark may stand for decimals or for thousands")]
    [TestCase("2,5|1.250", "line 3: Price is \"1.250\", whose mark")]
    public void A_number_is_read_in_its_column_s_way_or_refused(string values, string expected) => Assert.That(
        ReadColumn<Priced>("price", values, row => row.Price.ToString(CultureInfo.InvariantCulture)), Does.StartWith(expected));

    [TestCase("01.02.2030|31.01.2030 18:30", "2030-02-01T00:00:00 2030-01-31T18:30:00")]
    [TestCase("1/2/2030|1/31/2030 6:30 PM", "2030-01-02T00:00:00 2030-01-31T18:30:00")]
    [TestCase("2030-01-31 18:30:00|3/3/2030", "2030-01-31T18:30:00 2030-03-03T00:00:00")]
    [TestCase("01/02/2030|03/04/2030", "line 2: At is \"01/02/2030\", which may have its day or its month first")]
    [TestCase("13/01/2030|01/13/2030|01/02/2030", "line 4: At is \"01/02/2030\", which may")]
    public void A_date_is_read_in_its_column_s_way_or_refused(string values, string expected) =>
        Assert.That(ReadColumn<Dated>("at", values, row => $"{row.At:s}"), Does.StartWith(expected));

    [Test]
    public void Many_rows_come_back_whole_and_are_read_again_only_if_their_file_changes()
    {
        var accounts = Enumerable.Range(0, 1000).Select(number => new Account($"player{number}", number)).ToList();
        var feed = new Feed<Account>(_file, FeedMode.Unique);
        File.WriteAllLines(_file, accounts.Select(account => $"{account.Level},{account.UserName}").Prepend("level,username"));

        var rows = FeedCache.RowsOf(feed).Result;
        var again = FeedCache.RowsOf(feed with { Mode = FeedMode.Random }).Result;
        File.AppendAllText(_file, "1,late");

        Assert.That(Enumerable.Range(0, rows.Count).Select(rows.Get<Account>), Is.EqualTo(accounts));
        Assert.That(again, Is.SameAs(rows));
        Assert.That(FeedCache.RowsOf(feed).Result.Count, Is.EqualTo(1001));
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
    [TestCase("username,level\n\"ada,3\nbob,4\n", "line 2: a quote is not closed")]
    [TestCase("username,level\n\"ada,3\n\"bob\",4\n", "line 2: a quote is not closed")]
    [TestCase("ada,3\nusername,level\nbob,4\n", "line 1: this looks like a row, but the header is on line 2")]
    [TestCase("username\nada\nusername,level\nbob,4\n", "line 1: the header \"username\" lacks Level")]
    [TestCase("username,level\nada,3\nusername,admin\nbob,yes\n", "line 3: the header \"username,admin\" lacks Level")]
    [TestCase("username,level,Level\nada,3,4\n", "Level is given twice")]
    [TestCase("username,level,admin\nada,3,maybe\n", "Admin is \"maybe\". Write true or false")]
    [TestCase("{\"username\":\"ada\",\"level\":3}\n{\"username\":\n", "line 2: this is not one whole JSON object")]
    [TestCase("username,level\nada\0,3\n", "line 2: the text is not UTF-8, or has a NUL character")]
    public void A_file_that_cannot_be_trusted_is_refused_with_the_cause_and_line(string text, string message) =>
        Assert.That(() => Read(Encoding.UTF8.GetBytes(text)), Throws.TypeOf<FeedException>().With.Message.Contains(message));

    [TestCase("[\n  {\n    \"username\": \"ada\",\n    \"level\": 3\n  }\n]\n")]
    [TestCase("[{\"username\":\"ada\",\"level\":3}]")]
    public void A_JSON_array_is_refused_as_one(string text)
    {
        File.Move(_file, _file += ".json");

        Assert.That(() => Read(Encoding.UTF8.GetBytes(text)), Throws.TypeOf<FeedException>().With.Message.Contains("is a JSON array"));
    }

    [Test]
    public void A_legacy_code_page_is_refused_rather_than_guessed() =>
        Assert.That(
            () => Read(Encoding.Latin1.GetBytes(Clean)),
            Throws.TypeOf<FeedException>().With.Message.Contains("line 2: the text is not"));

    [Test]
    public void The_feeds_that_a_scenario_keeps_are_checked_without_running_it() =>
        Assert.That(DeclaredFeeds.Read(new LogIn()), Has.Exactly(1).Items.And.All.Contains("\"accounts.csv\" was not found"));

    private string ReadColumn<T>(string heading, string values, Func<T, string> show)
        where T : class
    {
        try
        {
            var text = $"{heading};note\n{values.Replace('|', '\n')}";
            return string.Join(' ', Read<T>(Encoding.UTF8.GetBytes(text)).Select(show));
        }
        catch (FeedException error)
        {
            return error.Message[error.Message.IndexOf("line ", StringComparison.Ordinal)..];
        }
    }

    private Account[] Read(byte[] content) => Read<Account>(content);

    private T[] Read<T>(byte[] content)
        where T : class
    {
        File.WriteAllBytes(_file, content);
        var rows = FeedFile.Read(new Feed<T>(_file, FeedMode.Unique));
        return [.. Enumerable.Range(0, rows.Count).Select(rows.Get<T>)];
    }

    private sealed record Account(string UserName, int Level, bool Admin = false);

    private sealed record Line(string Code, string Text, string Region = null);

    private sealed record Word(string Text);

    private sealed record Priced(decimal Price);

    private sealed record Dated(DateTime At);

    private sealed class LogIn : ScenarioBase
    {
        public static readonly Feed<Account> Accounts = new("accounts.csv", FeedMode.Leased);

        public override Task Run(ISwarmAgent swarm) => Task.CompletedTask;
    }
}
