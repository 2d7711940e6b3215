using System.Xml.Linq;

namespace Swarm.Repository.Tests;

internal sealed class LayerTests
{
    [TestCaseSource(nameof(Projects))]
    public void No_folders_of_a_project_form_a_cycle(string project)
    {
        var files = Repository.Files("*.cs", project).Select(file => (Path.GetRelativePath(project, file), Repository.Read(file)));

        Assert.That(string.Join('\n', new FolderGraph(files).Cycles()), Is.Empty);
    }

    [Test]
    public void A_cycle_is_found_through_any_number_of_folders_and_a_member_of_the_same_name_is_none()
    {
        (string, string)[] layers =
            [("Low/A.cs", "class A { int C; int M() => C; }"), ("Mid/B.cs", "class B : A;"), ("Top/C.cs", "class C : B;")];

        Assert.That(new FolderGraph(layers).Cycles(), Is.Empty);
        Assert.That(
            new FolderGraph([.. layers, ("Low/D.cs", "class D { C c; }")]).Cycles(),
            Has.Exactly(3).Items.And.One.EqualTo("Low uses Top: D>C"));
    }

    [TestCase("Swarm.Transport")]
    [TestCase("Swarm.Reports")]
    public void What_is_built_on_a_seam_is_granted_no_internals(string project) =>
        Assert.That(Grants().Where(grant => grant.To == project), Is.Empty);

    [Test]
    public void Each_project_names_those_that_see_its_internals() =>
        Assert.That(Grants().Where(grant => !grant.File.EndsWith(".csproj", StringComparison.Ordinal)), Is.Empty);

    private static IEnumerable<string> Projects() => Repository.Files("*.csproj")
        .Where(project => project.Split('/')[0] is "src" or "generators" && !project.Contains("Templates", StringComparison.Ordinal))
        .Select(project => project[..project.LastIndexOf('/')]);

    private static IEnumerable<(string File, string To)> Grants() =>
        from file in Repository.Files("*.csproj").Concat(Repository.Files("*.props"))
        from grant in XDocument.Parse(Repository.Read(file)).Descendants("InternalsVisibleTo")
        from name in ((string)grant.Attribute("Include")).Split(';')
        select (file, name);
}
