using System.Collections.Concurrent;
using System.Diagnostics;
using Google.Protobuf;
using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.Connections.Features;

namespace Swarm.Transport.Tests.Support;

/// <summary>Does what each order says, and echoes headers named <c>echo-*</c> as headers and <c>trail-*</c> as trailers.</summary>
public sealed class ProbeService : Probe.ProbeBase
{
    /// <summary>Texts that make a native server close its connection gracefully, or reset the one stream.</summary>
    public const string GoAway = "go away", Reset = "reset";

    /// <summary>The text that makes a download send nothing until the test resumes it.</summary>
    public const string HoldHeaders = "hold headers";

    private static readonly ConcurrentDictionary<string, HandlerRecord> Records = new();

    public static HandlerRecord RecordOf(Order order) =>
        Records.GetOrAdd(order.Key = order.Key.Length > 0 ? order.Key : Guid.NewGuid().ToString(), _ => new());

    public override async Task<Answer> Unary(Order request, ServerCallContext context)
    {
        await EchoMetadata(context, always: false);
        context.WriteOptions = CompressionOf(request, 0);
        if (request.Text == GoAway)
        {
            context.GetHttpContext().Features.Get<IConnectionLifetimeNotificationFeature>().RequestClose();
        }
        else if (request.Text == Reset)
        {
            context.GetHttpContext().Abort();
        }

        await Act(request, context);
        return request.Act switch
        {
            Probing.Act.TellHeader => new() { Text = context.GetHttpContext().Request.Headers[request.Text].ToString() },
            Probing.Act.TellPeer => new() { Text = context.Peer },
            Probing.Act.TellTrace => new() { Text = Activity.Current?.ParentId ?? "" },
            _ when request.Sizes.Count > 0 => Sized(request.Sizes[0], 0),
            _ => request.Text.Length > 0 ? new() { Text = request.Text } : new(),
        };
    }

    public override async Task<Answer> Upload(IAsyncStreamReader<Order> requestStream, ServerCallContext context)
    {
        var total = 0;
        await foreach (var order in requestStream.ReadAllAsync())
        {
            total += order.Body.Length;
            await Act(order, context);
        }

        return new() { Number = total };
    }

    public override async Task Download(Order request, IServerStreamWriter<Answer> responseStream, ServerCallContext context)
    {
        if (request.Text == HoldHeaders)
        {
            await RecordOf(request).Resume.Task;
        }

        if (request.FailWith == 0 || request.Sizes.Count > 0)
        {
            await EchoMetadata(context, always: true);
        }

        await Answer(request, responseStream, context);
    }

    public override async Task Converse(
        IAsyncStreamReader<Order> requestStream, IServerStreamWriter<Answer> responseStream, ServerCallContext context)
    {
        await EchoMetadata(context, always: false);
        await foreach (var order in requestStream.ReadAllAsync(context.CancellationToken))
        {
            if (order.Key.Length > 0)
            {
                RecordOf(order).Read++;
            }

            await Answer(order, responseStream, context);
        }
    }

    [Authorize(Roles = "admin")]
    public override Task<Answer> Guarded(Order request, ServerCallContext context) =>
        Task.FromResult(new Answer { Text = context.GetHttpContext().User.Identity.Name });

    private static WriteOptions CompressionOf(Order order, int number) =>
        number < order.Compressed.Count && order.Compressed[number] ? null : new(WriteFlags.NoCompress);

    private static Answer Sized(int size, int number) => new() { Body = ByteString.CopyFrom(new byte[size]), Number = number };

    private static async Task EchoMetadata(ServerCallContext context, bool always)
    {
        Metadata headers = [.. context.RequestHeaders.Where(header => header.Key.StartsWith("echo-", StringComparison.Ordinal))];
        foreach (var header in context.RequestHeaders.Where(header => header.Key.StartsWith("trail-", StringComparison.Ordinal)))
        {
            context.ResponseTrailers.Add(header);
        }

        await (always || headers.Count > 0 ? context.WriteResponseHeadersAsync(headers) : Task.CompletedTask);
    }

    private static async Task Answer(Order order, IServerStreamWriter<Answer> answers, ServerCallContext context)
    {
        foreach (var (number, size) in order.Sizes.Index())
        {
            answers.WriteOptions = CompressionOf(order, number);
            await answers.WriteAsync(Sized(size, number));
        }

        while (order.Act == Probing.Act.Flood)
        {
            await answers.WriteAsync(Sized(16 << 10, RecordOf(order).Written++), context.CancellationToken);
        }

        await Act(order, context);
    }

    private static async Task Act(Order order, ServerCallContext context)
    {
        switch (order.Act)
        {
            case Probing.Act.Stay:
                var record = RecordOf(order);
                record.Entered.TrySetResult(context.Deadline);
                await Task.Delay(Timeout.Infinite, context.CancellationToken).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
                record.Cancelled.TrySetResult();
                context.CancellationToken.ThrowIfCancellationRequested();
                break;
            case Probing.Act.Pause:
                RecordOf(order).Entered.TrySetResult(context.Deadline);
                await RecordOf(order).Resume.Task;
                break;
            case Probing.Act.Throw:
                throw new InvalidOperationException("internal detail");
            case Probing.Act.Drop:
                Backend.DropConnectionOf(context);
                await Task.Delay(Timeout.Infinite, context.CancellationToken);
                break;
        }

        if (order.FailWith != 0)
        {
            throw new RpcException(new Status((StatusCode)order.FailWith, order.Text));
        }
    }
}
