using System.IO.Pipes;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm.Agent.Steering;

/// <summary>
/// How <c>steer DIR</c> reaches a run: a named pipe, on which the system admits only the run's own user, and a file in the folder that
/// names it. The run sends an empty line, hears one line of JSON and answers with another.
/// </summary>
internal sealed class SteeringPipe : IDisposable
{
    public const string FileName = "steering.pipe";
    public const PipeOptions Options = PipeOptions.CurrentUserOnly | PipeOptions.Asynchronous;

    private static readonly TimeSpan RequestPatience = TimeSpan.FromSeconds(5);

    private readonly CancellationTokenSource _closing = new();
    private readonly NamedPipeServerStream _pipe;
    private readonly string _file;
    private readonly Task _serving;

    private SteeringPipe(NamedPipeServerStream pipe, string file, Helm helm)
    {
        (_pipe, _file) = (pipe, file);
        _serving = DedicatedThread.Run(() => Serve(helm));
    }

    /// <summary>Null, after a warning, where no pipe can be made: that is no reason to refuse a run.</summary>
    public static SteeringPipe? Open(string folder, Helm helm, Action<string> warn)
    {
        // The name is a whole path where pipes are files, since the command that steers may have another TMPDIR.
        var name = $"swarm-steer-{RandomNumberGenerator.GetHexString(16, lowercase: true)}";
        var ownerOnly = new FileStreamOptions { Mode = FileMode.CreateNew, Access = FileAccess.Write };
        if (!OperatingSystem.IsWindows())
        {
            name = Path.GetFullPath(Path.Combine(Path.GetTempPath(), name));
            ownerOnly.UnixCreateMode = UnixFileMode.UserRead | UnixFileMode.UserWrite;
        }

        NamedPipeServerStream? pipe = null;
        try
        {
            pipe = new(name, PipeDirection.InOut, NamedPipeServerStream.MaxAllowedServerInstances, PipeTransmissionMode.Byte, Options);
            var file = Path.Combine(folder, FileName);
            using (var writer = new StreamWriter(file, ownerOnly))
            {
                writer.Write(name);
            }

            return new SteeringPipe(pipe, file, helm);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or SocketException or ArgumentException)
        {
            pipe?.Dispose();
            warn($"steer cannot reach this run, because \"{name}\" could not be set up: {error.Message.TrimEnd('.')}. Check TMPDIR.");
            return null;
        }
    }

    public static async Task<string?> ReadLine(Stream pipe, CancellationToken token)
    {
        using var reader = new StreamReader(pipe, leaveOpen: true);
        return await reader.ReadLineAsync(token).ConfigureAwait(false);
    }

    public static Task WriteLine(Stream pipe, string line, CancellationToken token) =>
        pipe.WriteAsync(Encoding.UTF8.GetBytes(line + "\n"), token).AsTask();

    public void Dispose()
    {
        // An answer that is under way gets out first, such as that to the stop which has ended the run.
        _closing.Cancel();
        Task.WaitAny([_serving], RequestPatience);
        _pipe.Dispose();
        _closing.Dispose();
        try
        {
            File.Delete(_file);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // The folder has gone or is read-only. Storing the result will say so.
        }
    }

    private void Serve(Helm helm)
    {
        for (var closing = _closing.Token; !closing.IsCancellationRequested;)
        {
            try
            {
                _pipe.WaitForConnectionAsync(closing).GetAwaiter().GetResult();
                Answer(helm);
            }
            catch (Exception error)
                when (error is IOException or UnauthorizedAccessException or SocketException or OperationCanceledException)
            {
                // It was another user, or the command went away. The pause keeps a lack of descriptors from making this loop spin.
                Thread.Sleep(closing.IsCancellationRequested ? 0 : 100);
            }
        }
    }

    private void Answer(Helm helm)
    {
        try
        {
            using var patience = new CancellationTokenSource(RequestPatience);
            WriteLine(_pipe, "", patience.Token).GetAwaiter().GetResult();
            if (ReadLine(_pipe, patience.Token).GetAwaiter().GetResult() is { } request)
            {
                WriteLine(_pipe, JsonSerializer.Serialize(helm.Steer(request), ResultJson.Compact), default).GetAwaiter().GetResult();

                // On Windows, disconnecting discards what has not been read, so the command hangs up first.
                ReadLine(_pipe, patience.Token).GetAwaiter().GetResult();
            }
        }
        finally
        {
            _pipe.Disconnect();
        }
    }
}
