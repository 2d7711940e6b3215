using Grpc.Core;
using Microsoft.AspNetCore.Authentication;
using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.Authorization.Policy;
using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.DependencyInjection;

namespace Swarm.Transport.AspNetCore.Calls;

/// <summary>Does for each call what the authentication and authorization middleware do for a request, which a call never passes.</summary>
internal sealed class MethodAccess
{
    private readonly IAuthenticationSchemeProvider? _schemes;
    private readonly IAuthorizationPolicyProvider? _policies;

    public MethodAccess(IServiceProvider services, string name, object[] attributes)
    {
        Endpoint = new Endpoint(null, new EndpointMetadataCollection(attributes), name);
        _schemes = services.GetService<IAuthenticationSchemeProvider>();
        _policies = services.GetService<IAuthorizationPolicyProvider>();
        if (_policies is null && attributes.Any(attribute => attribute is IAuthorizeData or IAuthorizationRequirementData))
        {
            throw new InvalidOperationException($"{name} has [Authorize], which nothing would enforce. Call services.AddAuthorization().");
        }
    }

    public Endpoint Endpoint { get; }

    /// <exception cref="RpcException">The caller is unknown, or not allowed.</exception>
    public async ValueTask Check(ServerCall call)
    {
        if (_schemes is not null && await _schemes.GetDefaultAuthenticateSchemeAsync() is { } scheme)
        {
            // A token that has expired since the handshake must not leave the handshake's user in place.
            var result = await call.Http.AuthenticateAsync(scheme.Name);
            call.Http.User = result.Principal ?? (result.None ? call.Http.User : new());
        }

        if (await Policy() is not { } policy)
        {
            return;
        }

        var evaluator = call.Services.GetRequiredService<IPolicyEvaluator>();
        var identity = await evaluator.AuthenticateAsync(policy, call.Http);
        if (Endpoint.Metadata.GetMetadata<IAllowAnonymous>() is null
            && await evaluator.AuthorizeAsync(policy, identity, call.Http, call.Http) is { Succeeded: false } refusal)
        {
            throw new RpcException(refusal.Forbidden
                ? new Status(StatusCode.PermissionDenied, "The caller may not call this method.")
                : new Status(StatusCode.Unauthenticated, "The call has no valid credentials."));
        }
    }

    private async ValueTask<AuthorizationPolicy?> Policy()
    {
        if (_policies is null)
        {
            return null;
        }

        var policy = await AuthorizationPolicy.CombineAsync(_policies, Endpoint.Metadata.GetOrderedMetadata<IAuthorizeData>());
        var custom = Endpoint.Metadata.GetOrderedMetadata<IAuthorizationRequirementData>();
        if (custom.Count == 0)
        {
            return policy;
        }

        var required = new AuthorizationPolicy(custom.SelectMany(attribute => attribute.GetRequirements()), []);
        return policy is null ? required : AuthorizationPolicy.Combine(policy, required);
    }
}
