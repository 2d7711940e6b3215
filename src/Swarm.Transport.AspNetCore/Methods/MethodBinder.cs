using System.Reflection;
using Grpc.AspNetCore.Server;
using Grpc.Core;
using Grpc.Core.Interceptors;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Options;
using Swarm.Transport.AspNetCore.Calls;
using Swarm.Transport.Buffers;

namespace Swarm.Transport.AspNetCore.Methods;

/// <summary>Finds the methods of a generated service, and wraps each in its interceptors.</summary>
internal sealed class MethodBinder<TService> : ServiceBinderBase
    where TService : class
{
    private readonly List<ServerMethod> _methods = [];
    private readonly IServiceProvider _services;
    private readonly IGrpcServiceActivator<TService> _activator;
    private readonly InterceptorRegistration[] _innermostFirst;
    private readonly bool _showsErrors;

    private MethodBinder(IServiceProvider services)
    {
        var shared = services.GetRequiredService<IOptions<GrpcServiceOptions>>().Value;
        var own = services.GetRequiredService<IOptions<GrpcServiceOptions<TService>>>().Value;
        _services = services;
        _activator = services.GetRequiredService<IGrpcServiceActivator<TService>>();
        _innermostFirst = [.. shared.Interceptors.Concat(own.Interceptors).Reverse()];
        _showsErrors = own.EnableDetailedErrors ?? shared.EnableDetailedErrors ?? false;
    }

    public static IEnumerable<ServerMethod> Bind(IServiceProvider services)
    {
        var binder = new MethodBinder<TService>(services);
        for (var type = typeof(TService); type is not null; type = type.BaseType)
        {
            if (type.GetCustomAttribute<BindServiceMethodAttribute>(inherit: false) is { } attribute)
            {
                // With no instance, the generated code passes null handlers, so they are found by name.
                attribute.BindType.GetMethod(attribute.BindMethodName, [typeof(ServiceBinderBase), type])!
                    .Invoke(null, BindingFlags.DoNotWrapExceptions, null, [binder, null], null);
                return binder._methods;
            }
        }

        throw new InvalidOperationException($"{typeof(TService).Name} is no gRPC service. Derive it from a generated base class.");
    }

    public override void AddMethod<TRequest, TResponse>(Method<TRequest, TResponse> method, UnaryServerMethod<TRequest, TResponse>? handler)
    {
        var (target, handle) = Find<Func<TService, TRequest, ServerCallContext, Task<TResponse>>>(method);
        Add<UnaryServerMethod<TRequest, TResponse>>(
            method,
            target,
            (request, context) => handle(ServiceFor(context), request, context),
            (interceptor, next) => (request, context) => interceptor.UnaryServerHandler(request, context, next),
            async (run, call) => Reply(method, await run(call.OnlyRequest(method.RequestMarshaller), call)));
    }

    public override void AddMethod<TRequest, TResponse>(
        Method<TRequest, TResponse> method, ClientStreamingServerMethod<TRequest, TResponse>? handler)
    {
        var (target, handle) = Find<Func<TService, IAsyncStreamReader<TRequest>, ServerCallContext, Task<TResponse>>>(method);
        Add<ClientStreamingServerMethod<TRequest, TResponse>>(
            method,
            target,
            (requests, context) => handle(ServiceFor(context), requests, context),
            (interceptor, next) => (requests, context) => interceptor.ClientStreamingServerHandler(requests, context, next),
            async (run, call) => Reply(method, await run(new RequestReader<TRequest>(call, method.RequestMarshaller), call)));
    }

    public override void AddMethod<TRequest, TResponse>(
        Method<TRequest, TResponse> method, ServerStreamingServerMethod<TRequest, TResponse>? handler)
    {
        var (target, handle) = Find<Func<TService, TRequest, IServerStreamWriter<TResponse>, ServerCallContext, Task>>(method);
        Add<ServerStreamingServerMethod<TRequest, TResponse>>(
            method,
            target,
            (request, replies, context) => handle(ServiceFor(context), request, replies, context),
            (interceptor, next) => (request, replies, context) => interceptor.ServerStreamingServerHandler(request, replies, context, next),
            (run, call) => NoReply(run(call.OnlyRequest(method.RequestMarshaller), Writer(call, method), call)));
    }

    public override void AddMethod<TRequest, TResponse>(
        Method<TRequest, TResponse> method, DuplexStreamingServerMethod<TRequest, TResponse>? handler)
    {
        var (target, handle) =
            Find<Func<TService, IAsyncStreamReader<TRequest>, IServerStreamWriter<TResponse>, ServerCallContext, Task>>(method);
        Add<DuplexStreamingServerMethod<TRequest, TResponse>>(
            method,
            target,
            (requests, replies, context) => handle(ServiceFor(context), requests, replies, context),
            (interceptor, next) => (requests, replies, context) =>
                interceptor.DuplexStreamingServerHandler(requests, replies, context, next),
            (run, call) => NoReply(run(new RequestReader<TRequest>(call, method.RequestMarshaller), Writer(call, method), call)));
    }

    private static (MethodInfo Target, TDelegate Handle) Find<TDelegate>(IMethod method)
        where TDelegate : Delegate
    {
        var target = typeof(TService).GetMethod(method.Name, typeof(TDelegate).GenericTypeArguments[1..^1])
            ?? throw new InvalidOperationException($"{typeof(TService).Name} has no public method for {method.FullName}.");
        return (target, target.CreateDelegate<TDelegate>());
    }

    private static ReplyWriter<TResponse> Writer<TRequest, TResponse>(ServerCall call, Method<TRequest, TResponse> method) =>
        new(call, method.ResponseMarshaller);

    private static PooledBuffer Reply<TRequest, TResponse>(Method<TRequest, TResponse> method, TResponse reply) => reply is null
        ? throw new RpcException(new Status(StatusCode.Cancelled, "The handler returned no reply."))
        : Payloads.Serialize(method.ResponseMarshaller, reply);

    private static async Task<PooledBuffer?> NoReply(Task handler)
    {
        await handler;
        return null;
    }

    private static Interceptor InterceptorFor(ServerCall call, InterceptorRegistration registration)
    {
        var activator = (IGrpcInterceptorActivator)call.Services.GetRequiredService(
            typeof(IGrpcInterceptorActivator<>).MakeGenericType(registration.Type));
        var handle = activator.Create(call.Services, registration);
        call.ReleaseAtEnd(() => activator.ReleaseAsync(handle));
        return handle.Instance;
    }

    // An interceptor may pass a context of its own, which still leads to the call's state.
    private TService ServiceFor(ServerCallContext context)
    {
        var call = context as ServerCall ?? context.GetHttpContext().Features.Get<ServerCall>()!;
        var handle = _activator.Create(call.Services);
        if (handle is { Created: true, Instance: IDisposable or IAsyncDisposable })
        {
            ReleaseAtEnd(call, handle);
        }

        return handle.Instance;
    }

    private void ReleaseAtEnd(ServerCall call, GrpcActivatorHandle<TService> handle) =>
        call.ReleaseAtEnd(() => _activator.ReleaseAsync(handle));

    private void Add<THandler>(
        IMethod method,
        MethodInfo target,
        THandler handler,
        Func<Interceptor, THandler, THandler> wrap,
        Func<THandler, ServerCall, Task<PooledBuffer?>> run)
    {
        object[] attributes = [.. typeof(TService).GetCustomAttributes(inherit: true), .. target.GetCustomAttributes(inherit: true)];
        var access = new MethodAccess(_services, method.FullName, attributes);
        _methods.Add(new ServerMethod(method, access, call => run(Intercepted(call), call), _showsErrors));

        THandler Intercepted(ServerCall call)
        {
            var next = handler;
            foreach (var registration in _innermostFirst)
            {
                next = wrap(InterceptorFor(call, registration), next);
            }

            return next;
        }
    }
}
