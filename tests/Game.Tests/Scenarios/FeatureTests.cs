using Game.Scenarios;

namespace Game.Tests.Scenarios;

public sealed class FeatureTests
{
    // With no target, the sample starts a DevServer of its own.
    [Test]
    public Task A_guest_accepts_an_invite() => GameApp.Create().Test<GroupInvite>();

    [Test]
    public Task A_profile_is_the_same_on_the_web_and_in_the_game() => Play<AccountAndProfile>();

    [Test]
    public Task A_session_outlives_several_tokens() => PlayForSeconds(nameof(TokenRenewal));

    [Test]
    public Task Friends_see_each_other_come_and_go() => Play<FriendsAndPresence>();

    [Test]
    public Task A_full_group_turns_players_away() => Play<GroupSeats>();

    [Test]
    public Task A_player_catches_up_after_a_reconnect() => Play<CatchUp>();

    [Test]
    public Task The_lobby_shows_who_is_there_and_what_they_say() => Play<LobbyChat>();

    [Test]
    public Task A_match_outlives_its_first_server() => Play<SoloMatch>();

    [Test]
    public Task A_quest_pays_once() => Play<QuestRewards>();

    [Test]
    public Task Idle_players_pass_when_the_run_ends() => PlayForSeconds("Idle -u 5 -d 3s");

    [Test]
    public Task Random_moves_keep_to_the_rules() => Play<ExploreGame>("--set", "Steps=15");

    private static async Task PlayForSeconds(string commandLine)
    {
        var run = await RunReport.Of(SharedBackend.Server, commandLine);

        Assert.That(run.ExitCodeApartFromStalls, Is.Zero, string.Join(' ', run.Reasons));
    }

    private static Task Play<TScenario>(params string[] flags)
        where TScenario : ScenarioBase => GameApp.Create().Test<TScenario>(["--target", $"{SharedBackend.Server.WebSocket}", .. flags]);
}
