using Game.DevServer.Accounts;
using Game.DevServer.Pushes;

namespace Game.DevServer.Rewards;

internal sealed class RewardsApi(IGrainFactory grains, Tokens tokens, Feed<RewardsUpdate> feed, DevServerOptions options, TimeProvider time)
    : RewardsService.RewardsServiceBase
{
    public override Task Subscribe(SubscribeRequest request, IServerStreamWriter<RewardsUpdate> responseStream, ServerCallContext context)
    {
        var player = tokens.Caller(context);
        var rewards = grains.GetGrain<IRewardsGrain>(player);
        return feed.Serve(player, responseStream, context, rewards.Subscribed, rewards.Unsubscribed);
    }

    public override async Task<ClaimQuestResponse> ClaimQuest(ClaimQuestRequest request, ServerCallContext context)
    {
        var rewards = grains.GetGrain<IRewardsGrain>(tokens.Caller(context));
        return new() { Granted = await (options.DoubleRewardBug ? ClaimInTwoSteps() : rewards.Claim(request.Quest)) };

        // The bug hands the call's token to the save between the steps, so a disconnect leaves the quest paid but unclaimed.
        async Task<bool> ClaimInTwoSteps()
        {
            var paid = await rewards.Pay(request.Quest);
            await Task.Delay(TimeSpan.FromMilliseconds(options.RaceWindowMs), time, context.CancellationToken);
            await rewards.MarkClaimed(request.Quest);
            return paid;
        }
    }
}
