using Swarm.Abstractions;
using Swarm.Agent.Configuration;
using Swarm.Bots.Hosting;

namespace Swarm.Agent.Faults;

/// <summary>Gives a share of the bots the faults of the command line. A bot's seed decides, so a rerun picks the same bots.</summary>
internal sealed class SharedFaults(SettingValues settings) : ISpawnHook
{
    private readonly double _share = settings.Get(FaultSettings.Share) ?? 1;
    private readonly TimeSpan? _latency = settings.Get(FaultSettings.Latency) ?? settings.Get(FaultSettings.Profile)?.Latency;
    private readonly TimeSpan? _jitter = settings.Get(FaultSettings.Jitter) ?? settings.Get(FaultSettings.Profile)?.Jitter;
    private readonly long? _bandwidth = settings.Get(FaultSettings.Bandwidth);
    private readonly long? _readSpeed = settings.Get(FaultSettings.SlowReader);
    private readonly double? _loss = settings.Get(FaultSettings.Loss);
    private readonly double? _profileLoss = settings.Has(FaultSettings.Loss) ? null : settings.Get(FaultSettings.Profile)?.Loss;
    private readonly double? _lossBurst = settings.Get(FaultSettings.LossBurst);
    private readonly double? _duplicates = settings.Get(FaultSettings.Duplicates);
    private readonly double? _reordering = settings.Get(FaultSettings.Reordering);
    private readonly TimeSpan? _blackHoleAfter = settings.Get(FaultSettings.BlackHoleAfter);
    private readonly TimeSpan? _dropAfter = settings.Get(FaultSettings.DropAfter);

    public void Prepare(BotContext bot)
    {
        if (new SeededRandom(SeededRandom.Derive(bot.Seed, nameof(SharedFaults))).NextDouble() >= _share)
        {
            return;
        }

        // Each setter writes a line of the story, so only what was asked for is set.
        var network = bot.GetOrCreateNetwork();
        IfSet(_latency, latency => network.Latency = latency);
        IfSet(_jitter, jitter => network.Jitter = jitter);
        IfSet(_bandwidth, speed => network.BytesPerSecond = speed);
        IfSet(_readSpeed, speed => network.ReadBytesPerSecond = speed);
        IfSet(_profileLoss, LoseAsProfile);
        IfSet(_loss, share => network.Loss = share);
        IfSet(_lossBurst, length => network.LossBurst = length);
        IfSet(_duplicates, share => network.Duplicates = share);
        IfSet(_reordering, share => network.Reordering = share);
        IfSet(_blackHoleAfter, delay => bot.Register(new TimedFault(bot, delay, network.BlackHole)));
        IfSet(_dropAfter, delay => bot.Register(new TimedFault(bot, delay, Drop)));

        // A kind of network is as good a test of a bot that has only streams.
        void LoseAsProfile(double share)
        {
            network.Loss = share;
            network.Waive(FaultNeed.Datagrams);
        }

        void Drop()
        {
            bot.WasDroppedUnasked = true;
            network.Drop();
        }
    }

    private static void IfSet<T>(T? value, Action<T> apply)
        where T : struct
    {
        if (value is { } set)
        {
            apply(set);
        }
    }

    /// <summary>Strikes once, on the bot's scheduler, unless the bot has ended by then.</summary>
    private sealed class TimedFault(BotContext bot, TimeSpan delay, Action strike) : IInterruptible
    {
        private readonly ITimer _timer = bot.Time.CreateTimer(
            _ => bot.Inbox.Post(() =>
            {
                if (!bot.HasEnded)
                {
                    strike();
                }
            }),
            null,
            delay,
            Timeout.InfiniteTimeSpan);

        public void Interrupt(Interruption reason)
        {
            if (reason == Interruption.BotEnded)
            {
                _timer.Dispose();
            }
        }
    }
}
