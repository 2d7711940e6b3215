namespace Game.Bots;

public interface IProfileBotModule : IBotModule
{
    Task<Profile> GetProfile(PlayerId player);

    Task<Profile> SetMotto(string motto);
}

internal sealed class ProfileBotModule(BotRuntime runtime)
    : BotClientModuleBase<ProfileService.ProfileServiceClient>(runtime), IProfileBotModule
{
    public async Task<Profile> GetProfile(PlayerId player) => await Client.GetProfileAsync(new() { Player = player });

    public async Task<Profile> SetMotto(string motto) => await Client.SetMottoAsync(new() { Motto = motto });
}
