namespace Game.DevServer.Admin;

/// <summary>Holds back every ping for a while, as a stalled backend would.</summary>
internal sealed class Freezer(TimeProvider time)
{
    public Task Thawed { get; private set; } = Task.CompletedTask;

    public void Freeze(TimeSpan duration) => Thawed = Task.Delay(duration, time);
}
