using System.Net.Sockets;
using System.Runtime.InteropServices;
using Game.DevServer;
using Game.DevServer.Hosting;

if (args is ["--help" or "-h"])
{
    Console.WriteLine(CommandLine.Help);
    return 0;
}

try
{
    var options = CommandLine.Parse(args);
    var stop = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);

    // Ctrl-C reaches a parent and its child alike, and the parent still needs its backend while it winds down.
    using var interrupt = PosixSignalRegistration.Create(PosixSignal.SIGINT, signal => Handle(signal, stops: !options.ExitWithParent));
    using var terminate = PosixSignalRegistration.Create(PosixSignal.SIGTERM, signal => Handle(signal, stops: true));
    if (options.ExitWithParent)
    {
        // The parent holds the other end of standard input, which closes however the parent ends.
        new Thread(WaitForEndOfInput) { IsBackground = true }.Start();
    }

    using var tracing = Tracing.Start();
    await using var server = await GameBackend.Start(options);
    Console.WriteLine($"Listening on {server.WebSocket} {server.Rest} {server.Grpc}");
    await stop.Task;
    return 0;

    void Handle(PosixSignalContext signal, bool stops)
    {
        signal.Cancel = true;
        if (stops)
        {
            stop.TrySetResult();
        }
    }

    void WaitForEndOfInput()
    {
        Console.OpenStandardInput().CopyTo(Stream.Null);
        stop.TrySetResult();
    }
}
catch (Exception problem) when (problem is FormatException or IOException or SocketException)
{
    Console.Error.WriteLine(problem.Message);
    return 2;
}
