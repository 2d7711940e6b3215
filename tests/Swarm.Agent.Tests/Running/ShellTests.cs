using Swarm.Agent.Running;

namespace Swarm.Agent.Tests.Running;

public sealed class ShellTests
{
    [TestCase("--seed", "--seed", "--seed")]
    [TestCase("", "''", "\"\"")]
    [TestCase("@a,b", "@a,b", "\"@a,b\"")]
    [TestCase(@"C:\runs\1", @"'C:\runs\1'", @"C:\runs\1")]
    [TestCase("Jo's runs", @"'Jo'\''s runs'", "\"Jo's runs\"")]
    [TestCase("Jo's $run", @"'Jo'\''s $run'", "'Jo''s $run'")]
    [TestCase(@"my runs\", @"'my runs\'", @"'my runs\'")]
    public void A_word_is_quoted_so_that_each_shell_takes_it_as_it_is(string word, string posix, string windows) =>
        Assert.That((new Shell(IsWindows: false).Quote(word), new Shell(IsWindows: true).Quote(word)), Is.EqualTo((posix, windows)));

    [TestCase(@"C:\load\Game.exe", @"C:\load\Game.exe")]
    [TestCase(@"C:\my load\Game.exe", @"& ""C:\my load\Game.exe""")]
    public void PowerShell_is_told_to_run_a_program_in_quotes(string path, string word) =>
        Assert.That(new Shell(IsWindows: true).Program(path), Is.EqualTo(word));
}
