namespace Game.Tests;

/// <summary>One backend for the tests that neither set its options nor read its counts.</summary>
[SetUpFixture]
public sealed class SharedBackend
{
    public static GameBackend Server { get; private set; }

    [OneTimeSetUp]
    public async Task Start() => Server = await GameBackend.Start(new() { LobbyTickMs = 20 });

    [OneTimeTearDown]
    public async Task Stop() => await Server.DisposeAsync();
}
