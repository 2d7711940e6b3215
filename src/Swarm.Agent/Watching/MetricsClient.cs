using System.Net;
using System.Net.Http.Headers;
using System.Net.Security;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using Swarm.Agent.Configuration;

namespace Swarm.Agent.Watching;

/// <summary>Asks metrics endpoints, apart from the bots' transport: no proxy, faults, headers or cookies, and nothing is counted.</summary>
internal sealed class MetricsClient(SettingValues settings) : IDisposable
{
    private const int MaxRedirects = 3;
    private const string Formats = "text/plain;version=0.0.4, application/openmetrics-text;version=1.0.0;q=0.9, */*;q=0.1";

    private readonly HttpClient _http = new(new SocketsHttpHandler
    {
        UseProxy = false,
        UseCookies = false,
        AllowAutoRedirect = false,
        AutomaticDecompression = DecompressionMethods.GZip,
        ActivityHeadersPropagator = null,
        MaxResponseDrainSize = 0,
        SslOptions = TlsOf(settings),
    });

    /// <summary>A successful answer, whose body has yet to be read.</summary>
    /// <exception cref="ScrapeException">The endpoint refused, or pointed to another server.</exception>
    public async Task<HttpResponseMessage> Get(Uri endpoint, CancellationToken cancellation)
    {
        var credentials = endpoint.UserInfo.Length == 0 ? null : new AuthenticationHeaderValue("Basic", Encode(endpoint.UserInfo));
        var url = new Uri(ServerOf(endpoint) + endpoint.PathAndQuery);
        for (var redirects = 0; ; redirects++)
        {
            using var request = new HttpRequestMessage(HttpMethod.Get, url) { Headers = { Authorization = credentials } };
            request.Headers.Accept.ParseAdd(Formats);
            var response = await _http.SendAsync(request, HttpCompletionOption.ResponseHeadersRead, cancellation);
            if (response.IsSuccessStatusCode)
            {
                return response;
            }

            var (status, location) = ((int)response.StatusCode, response.Headers.Location);
            response.Dispose();
            if (status is < 300 or >= 400 || redirects == MaxRedirects || !Uri.TryCreate(url, location, out var next))
            {
                throw new ScrapeException(FormattableString.Invariant($"it answered with the status {status}.")
                    + (status == 401 ? " Give its credentials as http://USER:PASSWORD@HOST/metrics." : ""));
            }

            url = ServerOf(next) == ServerOf(endpoint) ? next
                : throw new ScrapeException($"it redirects to another server, {ServerOf(next)}. If that is right, watch that address.");
        }
    }

    public void Dispose() => _http.Dispose();

    private static string ServerOf(Uri url) => url.GetComponents(UriComponents.SchemeAndServer, UriFormat.UriEscaped);

    private static string Encode(string userInfo) => Convert.ToBase64String(
        Encoding.UTF8.GetBytes(Uri.UnescapeDataString(userInfo.Contains(':', StringComparison.Ordinal) ? userInfo : userInfo + ":")));

    private static SslClientAuthenticationOptions TlsOf(SettingValues settings)
    {
        var isInsecure = settings.Get(TransportSettings.Insecure);
        var tls = new SslClientAuthenticationOptions
        {
            RemoteCertificateValidationCallback = (_, _, _, errors) => isInsecure || errors == SslPolicyErrors.None,
        };
        if (settings.Get(TransportSettings.Authority) is { } authorities)
        {
            tls.CertificateChainPolicy =
                new X509ChainPolicy { TrustMode = X509ChainTrustMode.CustomRootTrust, RevocationMode = X509RevocationMode.NoCheck };
            tls.CertificateChainPolicy.CustomTrustStore.ImportFromPemFile(authorities);
        }

        return tls;
    }
}
