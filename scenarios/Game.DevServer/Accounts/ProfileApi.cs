namespace Game.DevServer.Accounts;

internal sealed class ProfileApi(IGrainFactory grains, Tokens tokens, PlayerIds ids) : ProfileService.ProfileServiceBase
{
    public override async Task<Profile> GetProfile(GetProfileRequest request, ServerCallContext context)
    {
        tokens.Caller(context);
        return ToProfile(await grains.GetGrain<IAccountGrain>(ids.Known(request.Player)).Read());
    }

    public override async Task<Profile> SetMotto(SetMottoRequest request, ServerCallContext context) =>
        ToProfile(await grains.GetGrain<IAccountGrain>(tokens.Caller(context)).SetMotto(Limits.Text(request.Motto, "motto")));

    private static Profile ToProfile(Account account) => new() { Player = account.Id, Name = account.Name, Motto = account.Motto };
}
