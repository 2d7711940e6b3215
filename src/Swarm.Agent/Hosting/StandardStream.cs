using System.Net.Sockets;
using System.Text;

namespace Swarm.Agent.Hosting;

/// <summary>Standard output or error. A write waits for the reader, but keeps no other thread waiting, and never throws.</summary>
/// <remarks>
/// On Unix the runtime locks <see cref="Console.Out"/> while it waits in a write to either stream, which would hold up every
/// <c>Console.WriteLine</c> of a scenario. So a pipe is written only when it has room. A terminal does not say how much room it has, and is
/// written past the runtime. <see cref="Socket"/> is the one class that can poll and write any descriptor.
/// </remarks>
internal sealed class StandardStream : IDisposable
{
    // A pipe that has room takes 4,096 bytes, and a character is up to three.
    private const int CharsPerWrite = 1024;

    private readonly bool _isTerminal;
    private readonly Socket? _descriptor;

    private StandardStream(TextWriter writer, int descriptor, bool isTerminal)
    {
        (Writer, _isTerminal) = (writer, isTerminal);
        try
        {
            _descriptor = OperatingSystem.IsWindows() ? null : new Socket(new SafeSocketHandle(descriptor, ownsHandle: false));

            // If the stream was closed before the process began, the runtime has reused its number for something that never has room.
            _descriptor?.Send(ReadOnlySpan<byte>.Empty);
        }
        catch (Exception error) when (error is SocketException or InvalidOperationException)
        {
            // The second is for a stream that its reader has made non-blocking, which only the console's own writer copes with.
            _descriptor?.Dispose();
            _descriptor = null;
        }
    }

    /// <summary>The console's own writer, which the program may have replaced.</summary>
    public TextWriter Writer { get; }

    public static StandardStream Output()
    {
        // A console's code page would turn most scripts into question marks. Unlike UTF-8, this leaves the shell's code page as it is.
        if (OperatingSystem.IsWindows() && !Console.IsOutputRedirected && !Console.IsErrorRedirected)
        {
            Console.OutputEncoding = Encoding.Unicode;
        }

        return new(Console.Out, 1, !Console.IsOutputRedirected);
    }

    public static StandardStream Error() => new(Console.Error, 2, !Console.IsErrorRedirected);

    /// <param name="text">What to write.</param>
    /// <param name="taken">Hears each time that the reader has taken a part of it.</param>
    public void Write(string text, Action taken)
    {
        try
        {
            for (var rest = text.AsSpan(); !rest.IsEmpty;)
            {
                var length = Math.Min(rest.Length, CharsPerWrite);
                length -= length < rest.Length && char.IsLowSurrogate(rest[length]) ? 1 : 0;
                WritePart(rest[..length].ToString());
                rest = rest[length..];
                taken();
            }
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or SocketException or ObjectDisposedException)
        {
            // A full disk, a closed stream or a terminal that is gone must not cost the run its files and its exit code.
        }
    }

    public void Dispose() => _descriptor?.Dispose();

    private void WritePart(string part)
    {
        if (_descriptor is not null && _isTerminal)
        {
            _descriptor.Send(Writer.Encoding.GetBytes(part));
            return;
        }

        _descriptor?.Poll(Timeout.InfiniteTimeSpan, SelectMode.SelectWrite);
        Writer.Write(part);
        Writer.Flush();
    }
}
