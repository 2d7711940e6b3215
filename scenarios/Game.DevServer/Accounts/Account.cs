using System.Security.Cryptography;
using System.Text;

namespace Game.DevServer.Accounts;

[GenerateSerializer, Immutable]
internal sealed record Account(long Id, string Name, string Motto, string PasswordHash)
{
    // Quick on purpose. A real backend uses a slow, salted hash.
    public static string Hash(string password) => Convert.ToBase64String(SHA256.HashData(Encoding.UTF8.GetBytes(password)));
}
