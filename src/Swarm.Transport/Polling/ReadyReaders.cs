using Swarm.Threading;

namespace Swarm.Transport.Polling;

/// <summary>Resumes the readers of sockets that have news.</summary>
internal sealed class ReadyReaders : PoolQueue<IThreadPoolWorkItem>
{
    public void Add(IThreadPoolWorkItem reader)
    {
        Waiting.Enqueue(reader);
        Start();
    }

    protected override void Run(IThreadPoolWorkItem work) => work.Execute();

    protected override void HandOver(IThreadPoolWorkItem work) => ThreadPool.UnsafeQueueUserWorkItem(work, preferLocal: false);
}
