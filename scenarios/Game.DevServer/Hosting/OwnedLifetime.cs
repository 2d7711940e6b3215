using Microsoft.Extensions.Hosting;

namespace Game.DevServer.Hosting;

/// <summary>Leaves signals to whoever started the backend: its own program, or a test that hosts it.</summary>
internal sealed class OwnedLifetime : IHostLifetime
{
    public Task WaitForStartAsync(CancellationToken cancellationToken) => Task.CompletedTask;

    public Task StopAsync(CancellationToken cancellationToken) => Task.CompletedTask;
}
