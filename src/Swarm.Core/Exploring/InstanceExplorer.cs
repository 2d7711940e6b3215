using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Core.Exploring;

/// <summary>One instance's moves and properties. An instance that declares neither has none.</summary>
internal sealed class InstanceExplorer
{
    private static readonly TimeSpan UndirectedMoveWait = TimeSpan.FromSeconds(1);

    private readonly IExploringAgent _instance;
    private readonly Coverage _coverage;
    private readonly Direction? _direction;
    private readonly MoveScript? _script;
    private IReadOnlyList<MoveStep> _opening = [];

    public InstanceExplorer(IExploringAgent instance, Coverage coverage, Direction? direction, MoveScript? script)
    {
        (_instance, _coverage, _direction, _script) = (instance, coverage, direction, script);
        Properties = new InstanceProperties(instance, coverage, direction);
        instance.Host.Pushed = Properties.OnPush;
    }

    public InstanceProperties Properties { get; }

    /// <summary>The moves of the present iteration, or of the last one until the next begins.</summary>
    public PlayedMoves Played { get; private set; } = new();

    public void BeginIteration() => Played = Played.Parts == 0 ? Played : new();

    public Task Play(int steps, Moves moves) => _instance.Host.Scheduler.Run(async () =>
    {
        var (played, isIteration) = (Played, _instance.Iteration >= 0);
        var (part, guide) = (played.Parts++, isIteration ? _direction?.Guide : null);
        var cast = played.Cast ??= new Cast(_instance.Host, (isIteration ? _script?.Bots : null) ?? guide?.Bots ?? []);
        guide?.Bots ??= cast.Keys;
        var player = new MovePlayer(_instance, played, part)
        {
            MoveWait = _direction?.MoveWait ?? UndirectedMoveWait,
            Ended = (move, outcome) =>
            {
                _coverage.Add(_instance.Scenario, move, outcome);
                guide?.NotePlayed(move, outcome);
            },
            Settled = () =>
            {
                guide?.Learn(played.Steps, played.Learned, played.Reached);
                played.Learned = played.Count;
                played.Reached.Clear();
            },
        };
        var follower = new ScriptFollower(_instance, player, moves, played, cast)
        {
            Missed = _direction is { IsHurried: false } ? _direction.Missed : null,
        };

        // One draw, whoever picks the moves, so that the scenario's own draws are the same when the moves come from a script.
        var random = new SeededRandom((ulong)_instance.Random.NextInt64());
        if (_script is not null && isIteration)
        {
            await follower.Follow(_script.Steps.Where(step => step.Part == part), isStrict: true);
        }
        else
        {
            moves.All.ForEach(move => _coverage.Add(_instance.Scenario, move.Name, outcome: null));
            Properties.Reached = played.Reached.Add;
            _opening = guide is null ? [] : part == 0 ? guide.Opening(random) : _opening;
            await follower.Follow(_opening.Where(step => step.Part == part).Take(steps - 1), isStrict: false);
            await player.Draw(steps, new MovePicker(moves.All, cast, random, guide), () => Pause(moves, random));
        }

        await player.Finish();
    });

    /// <summary>Called when <c>Run</c> has returned.</summary>
    public Task Conclude() => _instance.Host.Scheduler.Run(Properties.Conclude);

    private Task Pause(Moves moves, SeededRandom random)
    {
        var (shortest, longest) = moves.Pause;
        var time = shortest + ((longest - shortest) * random.NextDouble());
        return _direction is null && time > TimeSpan.Zero ? _instance.Think(time) : Task.CompletedTask;
    }
}
