using System.Net;
using System.Security.Claims;
using System.Text.Encodings.Web;
using Grpc.Core.Interceptors;
using Microsoft.AspNetCore.Authentication;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Connections.Features;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Server.Kestrel.Core;
using Microsoft.AspNetCore.Server.Kestrel.Https;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Options;

namespace Swarm.Transport.Tests.Support;

/// <summary>One Kestrel server for all tests, with the probe service behind every scheme.</summary>
internal static class Backend
{
    public const int MaxOpenCalls = 200;
    public const int MaxFrameBytes = 1 << 20;

    private static readonly Dictionary<string, ListenOptions> Listeners = [];
    private static WebApplication _app;

    public static Certificates Certificates { get; private set; }

    /// <param name="scheme">A target's scheme, or <c>mutual</c> for <c>wss</c> with a client certificate.</param>
    public static Uri Address(string scheme) => new(scheme switch
    {
        "memory" => "memory://probe",
        "ws" => $"ws://{Listeners["http"].IPEndPoint}/ws",
        "wss" => $"wss://{Listeners["https"].IPEndPoint}/ws",
        "mutual" => $"wss://{Listeners["mutual"].IPEndPoint}/ws",
        "grpcs" => $"grpcs://{Listeners["https"].IPEndPoint}",
        _ => $"{scheme}://{Listeners[scheme].IPEndPoint}",
    });

    public static void DropConnectionOf(ServerCallContext context)
    {
        var http = context.GetHttpContext();
        (http.Features.Get<IConnectionLifetimeFeature>() is { } native ? native.Abort : (Action)http.Abort)();
    }

    public static async Task Start()
    {
        Certificates = new();
        var builder = WebApplication.CreateEmptyBuilder(new());
        builder.WebHost.UseKestrel(Listen);
        builder.Services.AddRouting().AddAuthorization().AddAuthenticationCore(options =>
        {
            options.AddScheme<NameIsRole>("Bearer", null);
            options.DefaultScheme = "Bearer";
        });
        builder.Services.AddWebEncoders().AddGrpc(options =>
        {
            options.Interceptors.Add<Stamp>();
            options.ResponseCompressionAlgorithm = "gzip";
        });
        builder.Services.AddSwarmServer(options =>
        {
            options.AddService<ProbeService>();
            (options.MaxOpenCalls, options.MaxFrameBytes) = (MaxOpenCalls, MaxFrameBytes);
        });
        _app = builder.Build();
        _app.MapSwarmWebSocket("/ws");
        _app.MapGrpcService<ProbeService>();
        _app.Map("/raw/{method}", RawGrpc.Serve);
        _app.Map("/status/{code}", RestProbe.Serve);
        _app.Map("/{**path}", RestProbe.Serve);
        _app.Services.ListenInMemory("probe");
        await _app.StartAsync();
    }

    public static async Task Stop()
    {
        await _app.DisposeAsync();
        Certificates.Dispose();
    }

    private static void Listen(KestrelServerOptions kestrel)
    {
        Add("http", _ => { });
        Add("https", listener => listener.UseHttps(Certificates.Server));
        Add("grpc", listener => listener.Protocols = HttpProtocols.Http2);
        Add("tcp", listener => listener.UseSwarmTcp());
        Add("tcps", listener => listener.UseHttps(Certificates.Server).UseSwarmTcp());
        Add("mutual", listener => listener.UseHttps(Certificates.Server, https =>
        {
            https.ClientCertificateMode = ClientCertificateMode.RequireCertificate;
            https.ClientCertificateValidation = (certificate, _, _) => certificate.Subject == "CN=bot";
        }));

        void Add(string name, Action<ListenOptions> configure) =>
            kestrel.Listen(IPAddress.Loopback, 0, listener => configure(Listeners[name] = listener));
    }

    private sealed class Stamp : Interceptor
    {
        public override Task<TResponse> UnaryServerHandler<TRequest, TResponse>(
            TRequest request, ServerCallContext context, UnaryServerMethod<TRequest, TResponse> continuation)
        {
            if (context.RequestHeaders.GetValue("stamp") is { } stamp)
            {
                context.ResponseTrailers.Add("stamp", $"{stamp}, server");
            }

            return continuation(request, context);
        }
    }

    private sealed class NameIsRole(IOptionsMonitor<AuthenticationSchemeOptions> options, ILoggerFactory logging, UrlEncoder encoder)
        : AuthenticationHandler<AuthenticationSchemeOptions>(options, logging, encoder)
    {
        protected override Task<AuthenticateResult> HandleAuthenticateAsync() => Task.FromResult(
            Request.Headers.Authorization.ToString().Split(' ') is ["Bearer", var name and not "expired"]
                ? AuthenticateResult.Success(
                    new(new(new ClaimsIdentity([new(ClaimTypes.Name, name), new(ClaimTypes.Role, name)], "test")), "Bearer"))
                : AuthenticateResult.NoResult());
    }
}
