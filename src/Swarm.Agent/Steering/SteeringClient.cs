using System.IO.Pipes;
using System.Net.Sockets;
using System.Text.Json;
using Swarm.Agent.Configuration;
using Swarm.Agent.Storage;
using Swarm.Results;

namespace Swarm.Agent.Steering;

/// <summary>The other end of a <see cref="SteeringPipe"/>.</summary>
internal static class SteeringClient
{
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(30);
    private static readonly TimeSpan ConnectPatience = TimeSpan.FromSeconds(2);
    private static readonly TimeSpan LookAgain = TimeSpan.FromMilliseconds(100);

    /// <exception cref="UsageException">No run of this user answers for the folder.</exception>
    public static async Task<SteeringAnswer> Ask(string folder, SteeringRequest request, CancellationToken interrupted)
    {
        using var patience = CancellationTokenSource.CreateLinkedTokenSource(interrupted);
        patience.CancelAfter(Patience);
        try
        {
            var name = await FindPipe(folder, patience.Token).ConfigureAwait(false);
            using var pipe = new NamedPipeClientStream(".", name, PipeDirection.InOut, SteeringPipe.Options);
            await pipe.ConnectAsync(ConnectPatience, patience.Token).ConfigureAwait(false);

            // A frozen run sends no greeting. Without this wait it would obey on waking, long after this command had failed.
            await SteeringPipe.ReadLine(pipe, patience.Token).ConfigureAwait(false);
            await SteeringPipe.WriteLine(pipe, JsonSerializer.Serialize(request, ResultJson.Compact), patience.Token).ConfigureAwait(false);
            var answer = await SteeringPipe.ReadLine(pipe, patience.Token).ConfigureAwait(false) ?? throw new EndOfStreamException();
            return JsonSerializer.Deserialize<SteeringAnswer>(answer, ResultJson.Compact) ?? throw new EndOfStreamException();
        }
        catch (UnauthorizedAccessException)
        {
            throw new UsageException($"The run in \"{folder}\" is another user's. Only the user who started a run can steer it.");
        }
        catch (OperationCanceledException) when (!interrupted.IsCancellationRequested)
        {
            throw new UsageException(
                $"The run in \"{folder}\" has not answered for {Figures.Duration(Patience)}. It may be frozen, or not be one of run.");
        }
        catch (Exception error) when (error is TimeoutException or IOException or SocketException or JsonException or ArgumentException)
        {
            throw new UsageException(
                $"No process on this machine answers for \"{folder}\". Steer where the run was started; if it was killed, "
                + $"report {folder} writes its result.");
        }
    }

    /// <summary>A run has its folder for a while before it can be steered, as when it waits for agents.</summary>
    private static async Task<string> FindPipe(string folder, CancellationToken token)
    {
        for (var file = Path.Combine(folder, SteeringPipe.FileName); ; await Task.Delay(LookAgain, token).ConfigureAwait(false))
        {
            if (File.Exists(Path.Combine(folder, StoredResult.FileName)))
            {
                throw new UsageException($"The run in \"{folder}\" has ended.");
            }

            if (!File.Exists(Path.Combine(folder, ResultFolder.RequestFile)))
            {
                throw new UsageException($"No run is writing to \"{folder}\". Name the folder of a run that is going on.");
            }

            if (File.Exists(file) && ReadName(file) is { Length: > 0 } name)
            {
                return name;
            }
        }
    }

    // The run may still be writing it, or be deleting it, which Windows allows only to those who share it.
    private static string ReadName(string file)
    {
        using var reader = new StreamReader(File.Open(file, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete));
        return reader.ReadToEnd();
    }
}
