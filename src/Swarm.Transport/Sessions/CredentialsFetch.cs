using System.Diagnostics.CodeAnalysis;
using Grpc.Core;

namespace Swarm.Transport.Sessions;

/// <summary>Asks a call's <see cref="CallCredentials"/> for their headers. It stands in for the transport until the call leaves.</summary>
[SuppressMessage("Design", "CA1001", Justification = "Its token source has no timer, and a cancellation may come after the end.")]
internal sealed class CredentialsFetch : CallCredentialsConfiguratorBase, IWireCall
{
    private readonly List<AsyncAuthInterceptor> _interceptors = [];
    private readonly CancellationTokenSource _cancellation = new();

    /// <summary>The caller's headers, and then those of the credentials.</summary>
    public async Task<Metadata> Run(CallOptions options, Uri server, IMethod method)
    {
        options.Credentials!.InternalPopulateConfiguration(this, null);
        var context = new AuthInterceptorContext(new Uri(server, method.ServiceName).AbsoluteUri, method.Name, _cancellation.Token);
        Metadata headers = [.. options.Headers ?? Metadata.Empty];
        foreach (var interceptor in _interceptors)
        {
            await interceptor(context, headers).WaitAsync(_cancellation.Token);
        }

        return headers;
    }

    public void Take(in OutgoingFrame frame) => _ = _cancellation.CancelAsync();

    public override void SetAsyncAuthInterceptorCredentials(object? state, AsyncAuthInterceptor interceptor) =>
        _interceptors.Add(interceptor);

    public override void SetCompositeCredentials(object? state, IReadOnlyList<CallCredentials> credentials)
    {
        foreach (var part in credentials)
        {
            part.InternalPopulateConfiguration(this, state);
        }
    }
}
