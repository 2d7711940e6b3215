using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Game.DevServer.Admin;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Server.Kestrel.Core;
using Microsoft.Extensions.DependencyInjection;

namespace Game.DevServer.Hosting;

/// <summary>The two TCP ports. Without TLS nothing negotiates the protocol, so native gRPC needs a port of its own.</summary>
internal sealed class Listeners(DevServerOptions options)
{
    private readonly X509Certificate2? _certificate = options.Certificate is { } path ? Load(path) : null;
    private ListenOptions? _web;
    private ListenOptions? _grpc;

    public Uri Grpc => Address("grpc", _grpc);

    public Uri Web(string scheme) => Address(scheme, _web);

    public void Configure(KestrelServerOptions kestrel)
    {
        _web = Listen(kestrel, options.Port, HttpProtocols.Http1);
        _grpc = Listen(kestrel, options.Port == 0 ? 0 : options.Port + 1, HttpProtocols.Http2);
    }

    private ListenOptions? Listen(KestrelServerOptions kestrel, int port, HttpProtocols protocols)
    {
        var connections = kestrel.ApplicationServices.GetRequiredService<Connections>();
        ListenOptions? listener = null;
        kestrel.Listen(options.Address, port, listen =>
        {
            listener = listen;
            listen.Protocols = protocols;
            listen.Use(next => connection => connections.Track(connection, next));
            if (_certificate is not null)
            {
                listen.UseHttps(_certificate);
            }
        });
        return listener;
    }

    private Uri Address(string scheme, ListenOptions? listener) =>
        new($"{scheme}{(_certificate is null ? "" : "s")}://{listener?.IPEndPoint}");

    private static X509Certificate2 Load(string path)
    {
        try
        {
            return X509CertificateLoader.LoadPkcs12FromFile(path, password: null);
        }
        catch (CryptographicException problem)
        {
            throw new IOException($"The certificate \"{path}\" is not a PKCS #12 (.pfx) file without a password.", problem);
        }
    }
}
