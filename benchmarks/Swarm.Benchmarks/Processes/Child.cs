using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using System.Runtime.InteropServices;

namespace Swarm.Benchmarks.Processes;

/// <summary>A process that a benchmark started and will end, measured by the operating system.</summary>
internal sealed class Child : IDisposable
{
    private const int LinesKept = 30;
    private const int LinuxContinue = 18;
    private const int LinuxStop = 19;

    private readonly Process _process;
    private readonly Queue<string> _output = new();

    /// <param name="cores">The cores to pin it to with <c>taskset</c>, such as <c>0</c> or <c>0,1</c>; null for any.</param>
    /// <param name="command">The program and its arguments.</param>
    public Child(string? cores, params IEnumerable<string> command)
    {
        string[] line = cores is null ? [.. command] : ["taskset", "--cpu-list", cores, .. command];
        _process = Process.Start(new ProcessStartInfo(line[0], line[1..])
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        })!;
        _process.OutputDataReceived += Keep;
        _process.ErrorDataReceived += Keep;
        _process.BeginOutputReadLine();
        _process.BeginErrorReadLine();
    }

    public bool HasExited => _process.HasExited;

    /// <summary>User and system time. <see cref="Process.TotalProcessorTime"/> has steps of 10 ms, which is 2% of a turn.</summary>
    public TimeSpan Cpu => Read(process => FindCpuClock(process.Id, out var clock) == 0 && ReadClock(clock, out var time) == 0
        ? TimeSpan.FromSeconds(time.Seconds) + TimeSpan.FromTicks(time.Nanoseconds / TimeSpan.NanosecondsPerTick)
        : throw Failure("ended early"));

    public long ResidentBytes => Read(process => process.WorkingSet64);

    public long PeakResidentBytes => Read(process => process.PeakWorkingSet64);

    public static string[] Dotnet(string assembly, string? folder = null) =>
        ["dotnet", Path.Combine(folder ?? AppContext.BaseDirectory, $"{assembly}.dll")];

    /// <summary>A loopback port that is free, as is the one after it.</summary>
    public static int FreePort()
    {
        // Below the ephemeral range, which the load's own connections fill.
        return Enumerable.Range(Random.Shared.Next(20_000, 30_000), 1000).First(port => IsFree(port) && IsFree(port + 1));

        static bool IsFree(int port)
        {
            using var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
            try
            {
                socket.Bind(new IPEndPoint(IPAddress.Loopback, port));
                return true;
            }
            catch (SocketException)
            {
                return false;
            }
        }
    }

    /// <summary>Polls until <paramref name="condition"/> holds, taking a refused connection for "not yet".</summary>
    public async Task WaitUntil(Func<Task<bool>> condition)
    {
        for (var waited = Stopwatch.StartNew(); ; await Task.Delay(250))
        {
            try
            {
                if (await condition())
                {
                    return;
                }
            }
            catch (HttpRequestException)
            {
                // It is still starting.
            }

            if (HasExited || waited.Elapsed > TimeSpan.FromMinutes(2))
            {
                throw Failure("did not get ready");
            }
        }
    }

    /// <summary>Waits for its end, which must have one of the exit codes given.</summary>
    /// <returns>The most memory that it had resident.</returns>
    public async Task<long> Finish(int[] exitCodes)
    {
        var peak = 0L;
        for (; !HasExited; await Task.Delay(50))
        {
            try
            {
                _process.Refresh();
                peak = Math.Max(peak, _process.PeakWorkingSet64);
            }
            catch (InvalidOperationException)
            {
                // It ended between the two looks.
            }
        }

        return exitCodes.Contains(_process.ExitCode) ? peak : throw Failure($"exited with {_process.ExitCode}");
    }

    public void Suspend() => Read(process => Signal(process.Id, LinuxStop));

    public void Resume() => Read(process => Signal(process.Id, LinuxContinue));

    public void Dispose()
    {
        _process.Kill(entireProcessTree: true);
        _process.WaitForExit();
        _process.Dispose();
    }

    [DllImport("libc", EntryPoint = "kill")]
    private static extern int Signal(int processId, int signal);

    [DllImport("libc", EntryPoint = "clock_getcpuclockid")]
    private static extern int FindCpuClock(int processId, out int clock);

    [DllImport("libc", EntryPoint = "clock_gettime")]
    private static extern int ReadClock(int clock, out ClockTime time);

    private T Read<T>(Func<Process, T> read)
    {
        _process.Refresh();
        return HasExited ? throw Failure("ended early") : read(_process);
    }

    private IOException Failure(string what)
    {
        lock (_output)
        {
            return new(
                $"{_process.StartInfo.FileName} {string.Join(' ', _process.StartInfo.ArgumentList)} {what}:\n{string.Join('\n', _output)}");
        }
    }

    private void Keep(object sender, DataReceivedEventArgs line)
    {
        lock (_output)
        {
            _output.Enqueue(line.Data ?? "");
            if (_output.Count > LinesKept)
            {
                _output.Dequeue();
            }
        }
    }

    private readonly record struct ClockTime(long Seconds, long Nanoseconds);
}
