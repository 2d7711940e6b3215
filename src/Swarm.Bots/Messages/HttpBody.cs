using System.Text;
using System.Text.Unicode;

namespace Swarm.Bots.Messages;

/// <summary>A copy of a request's or response's body, for a story. The body itself is disposed long before one is told.</summary>
internal sealed class HttpBody(byte[] bytes)
{
    [ThreadStatic]
    private static MemoryStream? _scratch;

    /// <summary>The bytes of a small body that is in memory. They hold until the thread's next call.</summary>
    public static ReadOnlySpan<byte> Peek(HttpContent body)
    {
        var copy = _scratch ??= new MemoryStream();
        copy.SetLength(0);
        body.CopyTo(copy, context: null, CancellationToken.None);
        return copy.GetBuffer().AsSpan(0, (int)copy.Length);
    }

    // Secrets are found in text only, so no other body is shown in any form.
    public override string ToString() => Utf8.IsValid(bytes) && !Array.Exists(bytes, letter => letter is < 32 and not (9 or 10 or 13))
        ? Encoding.UTF8.GetString(bytes)
        : FormattableString.Invariant($"({bytes.Length} bytes, not text)");
}
