using System.Globalization;
using Swarm.Benchmarks.Processes;

namespace Swarm.Benchmarks.Servers;

/// <summary>nginx with one worker that answers 64 bytes: a server that is quicker than any of the load generators but wrk.</summary>
internal sealed class Nginx(Child process, int port) : IDisposable
{
    public Uri Address { get; } = new($"http://127.0.0.1:{port}/");

    public static async Task<Nginx> Start(string cores, string folder)
    {
        var port = Child.FreePort();
        var paths = string.Concat("client_body proxy fastcgi uwsgi scgi".Split(' ').Select(kind => $"{kind}_temp_path {folder}; "));
        await File.WriteAllTextAsync(Path.Combine(folder, "nginx.conf"), $$"""
            daemon off; master_process off; pid {{folder}}/nginx.pid; error_log stderr;
            events { worker_connections 4096; }
            http {
              access_log off; keepalive_requests 1000000000; keepalive_timeout 15m; {{paths}}
              server {
                listen 127.0.0.1:{{port}};
                location / { return 200 "{{new string('x', 64)}}"; }
                location /status { stub_status; }
              }
            }
            """);
        var process = new Child(cores, "nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf");
        var nginx = new Nginx(process, port);
        await process.WaitUntil(async () => await nginx.CountRequests() > 0);
        return nginx;
    }

    // The third line is "accepted handled requests".
    public async Task<long> CountRequests() =>
        long.Parse(
            (await Loopback.Http.GetStringAsync(new Uri(Address, "status"))).Split('\n')[2].Trim().Split(' ')[2],
            CultureInfo.InvariantCulture);

    public void Dispose() => process.Dispose();
}
