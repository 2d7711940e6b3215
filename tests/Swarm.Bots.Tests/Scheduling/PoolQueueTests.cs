using Swarm.Threading;

namespace Swarm.Bots.Tests.Scheduling;

internal sealed class PoolQueueTests
{
    private const int Pieces = 2000;

    [Test]
    public void A_backlog_that_rows_do_not_clear_is_handed_to_the_pool_whole()
    {
        var queue = new CountingQueue(() => Thread.Sleep(5));

        queue.Finish();

        Assert.That(queue.HandedOver, Is.GreaterThan(Pieces / 2));
    }

    [Test]
    public void What_a_piece_sets_on_its_thread_does_not_reach_the_next()
    {
        var (local, seen) = (new AsyncLocal<bool>(), false);
        var queue = new CountingQueue(() =>
        {
            if (local.Value)
            {
                seen = true;
            }

            local.Value = true;
        });

        queue.Finish();

        Assert.That(seen, Is.False);
    }

    private sealed class CountingQueue(Action run) : PoolQueue<int>
    {
        private readonly CountdownEvent _left = new(Pieces);
        private int _handedOver;

        public int HandedOver => _handedOver;

        public void Finish()
        {
            for (var piece = 0; piece < Pieces; piece++)
            {
                Waiting.Enqueue(piece);
            }

            Start();
            Assert.That(_left.Wait(TimeSpan.FromMinutes(1)));
        }

        protected override void Run(int work)
        {
            run();
            _left.Signal();
        }

        protected override void HandOver(int work)
        {
            Interlocked.Increment(ref _handedOver);
            _left.Signal();
        }
    }
}
