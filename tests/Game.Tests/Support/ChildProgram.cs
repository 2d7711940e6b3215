using System.Diagnostics;

namespace Game.Tests;

/// <summary>One of the programs beside the tests, run as a user would run it.</summary>
internal sealed class ChildProgram(string[] commandLine) : IDisposable
{
    private static readonly TimeSpan Patience = TimeSpan.FromMinutes(6);

    public ChildProgram(string name, params string[] arguments)
        : this(Dotnet(name, arguments))
    {
    }

    public Process Process { get; } = Process.Start(
        new ProcessStartInfo(commandLine[0], commandLine[1..])
        {
            WorkingDirectory = Path.GetTempPath(),
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        });

    public static ChildProgram InNamespace(string space, string name, params string[] arguments) =>
        new(["ip", "netns", "exec", space, .. Dotnet(name, arguments)]);

    public static ChildProgram OnOneCore(string name, params string[] arguments) =>
        new(["env", "DOTNET_PROCESSOR_COUNT=1", .. Dotnet(name, arguments)]);

    public static async Task<(int ExitCode, string Output)> Run(string name, params string[] arguments)
    {
        using var program = new ChildProgram(name, arguments);
        return await program.Ended();
    }

    public async Task<(int ExitCode, string Output)> Ended()
    {
        var reading = Task.WhenAll(Process.StandardOutput.ReadToEndAsync(), Process.StandardError.ReadToEndAsync());
        var output = await reading.WaitAsync(Patience);
        await Process.WaitForExitAsync();
        return (Process.ExitCode, string.Concat(output));
    }

    public void Dispose()
    {
        Process.Kill(entireProcessTree: true);
        Process.Dispose();
    }

    private static string[] Dotnet(string name, string[] arguments) =>
        ["dotnet", Path.Combine(AppContext.BaseDirectory, $"{name}.dll"), .. arguments];
}
