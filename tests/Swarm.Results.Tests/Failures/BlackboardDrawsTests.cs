using System.Text.Json;

namespace Swarm.Results.Tests.Failures;

internal sealed class BlackboardDrawsTests
{
    [Test]
    public void The_partners_of_a_stored_failure_are_read_and_written_as_in_format_version_1()
    {
        const string Stored = """{"setUp":[],"iteration":[],"company":{"roleRound":4,"barrier":3,"tickets":2}}""";

        var draws = JsonSerializer.Deserialize<BlackboardDraws>(Stored, ResultJson.Compact)!;

        Assert.That(draws.Partners, Is.EqualTo(new PartnerCounts(RoleRound: 4, Barrier: 3, Tickets: 2)));
        Assert.That(JsonSerializer.Serialize(draws, ResultJson.Compact), Is.EqualTo(Stored));
    }
}
