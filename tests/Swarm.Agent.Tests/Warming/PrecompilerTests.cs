using System.Runtime;
using Swarm.Agent.Warming.Compiling;

namespace Swarm.Agent.Tests.Warming;

internal sealed class PrecompilerTests
{
    private static int _calls;

    private interface IRule
    {
        Task<int> Apply<T>(T value);
    }

    [Test]
    public void What_a_scenario_reaches_is_compiled_and_nothing_of_it_is_called()
    {
        // The same shape with other types, so that all but the scenario's own code is warm.
        Assert.That(CompiledBy(() => new Play<short>()), Is.GreaterThan(8));
        _calls = 0;

        Precompiler.Compile([typeof(Play<Guid>)], []);

        Assert.That(_calls, Is.Zero);
        Assert.That(CompiledBy(() => new Play<Guid>()), Is.LessThanOrEqualTo(2), "the lambda here, and a stub");
        Assert.That(_calls, Is.EqualTo(3));
    }

    private static long CompiledBy(Func<ScenarioBase> create)
    {
        var before = JitInfo.GetCompiledMethodCount(currentThread: true);
        create().Run(null).GetAwaiter().GetResult();
        return JitInfo.GetCompiledMethodCount(currentThread: true) - before;
    }

    private sealed class Play<T> : ScenarioBase
    {
        private readonly IRule[] _rules = [new Rule()];

        static Play() => _calls++;

        public Play() => _calls++;

        public override async Task Run(ISwarmAgent swarm) => await _rules[0].Apply(default(T));
    }

    private sealed class Rule : IRule
    {
        public async Task<int> Apply<T>(T value)
        {
            await Task.CompletedTask;
            return ++_calls;
        }
    }
}
