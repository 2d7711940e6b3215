using System.Buffers.Text;
using System.Runtime.InteropServices;
using System.Security.Cryptography;

namespace Game.DevServer.Accounts;

/// <summary>Signed tokens that carry their player and expiry, so that the backend keeps no sessions.</summary>
internal sealed class Tokens(DevServerOptions options, TimeProvider time)
{
    private const string Scheme = "Bearer ";
    private const int ClaimBytes = 2 * sizeof(long);
    private const int TokenBytes = ClaimBytes + 14;
    private const int RefreshLifetimeMs = 7 * 24 * 60 * 60 * 1000;

    private readonly byte[] _accessKey = RandomNumberGenerator.GetBytes(32);
    private readonly byte[] _refreshKey = RandomNumberGenerator.GetBytes(32);

    private long NowMs => time.GetUtcNow().ToUnixTimeMilliseconds();

    public Session Issue(long player, int? wantedLifetimeMs = null)
    {
        var lifetimeMs = Math.Clamp(wantedLifetimeMs ?? int.MaxValue, 1, options.TokenLifetimeMs);
        return new Session
        {
            Player = player,
            AccessToken = Write(_accessKey, player, lifetimeMs),
            RefreshToken = Write(_refreshKey, player, RefreshLifetimeMs),
            TokenLifetimeMs = lifetimeMs,
        };
    }

    /// <summary>The player who makes this call. A stream is checked when it opens, and outlives its token.</summary>
    public long Caller(ServerCallContext call) => Caller(call.RequestHeaders.GetValue("authorization"));

    public long Caller(string? authorization) => authorization?.StartsWith(Scheme, StringComparison.Ordinal) == true
        ? Read(_accessKey, authorization.AsSpan(Scheme.Length))
        : throw new RefusedException(StatusCode.Unauthenticated, "The call has no bearer token. Log in first.");

    public long Redeem(string refreshToken) => Read(_refreshKey, refreshToken);

    private string Write(byte[] key, long player, int lifetimeMs)
    {
        Span<byte> token = stackalloc byte[TokenBytes];
        MemoryMarshal.AsBytes<long>([player, NowMs + lifetimeMs]).CopyTo(token);
        Sign(key, token[..ClaimBytes], token[ClaimBytes..]);
        return Base64Url.EncodeToString(token);
    }

    private long Read(byte[] key, ReadOnlySpan<char> text)
    {
        Span<byte> token = stackalloc byte[TokenBytes];
        Span<byte> signature = stackalloc byte[TokenBytes - ClaimBytes];
        Base64Url.DecodeFromChars(text, token, out var read, out _);
        Sign(key, token[..ClaimBytes], signature);
        if (read != text.Length || !CryptographicOperations.FixedTimeEquals(signature, token[ClaimBytes..]))
        {
            throw new RefusedException(StatusCode.Unauthenticated, "The token is not one of this backend's. Log in again.");
        }

        var claims = MemoryMarshal.Cast<byte, long>(token[..ClaimBytes]);
        return NowMs < claims[1] ? claims[0] : throw new RefusedException(StatusCode.Unauthenticated, "The token has expired. Renew it.");
    }

    private static void Sign(byte[] key, ReadOnlySpan<byte> claims, Span<byte> signature)
    {
        Span<byte> hash = stackalloc byte[HMACSHA256.HashSizeInBytes];
        HMACSHA256.HashData(key, claims, hash);
        hash[..signature.Length].CopyTo(signature);
    }
}
