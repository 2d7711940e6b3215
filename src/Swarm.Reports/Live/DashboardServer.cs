using System.Net;
using Swarm.Reports.Html;
using Swarm.Results;

namespace Swarm.Reports.Live;

/// <summary>Serves the page and its latest data. It takes no input, and does no work while nobody looks.</summary>
internal sealed class DashboardServer : RunOutput, IDisposable
{
    // One stalled browser cannot hold up the others, and a crowd of them cannot take the load's threads.
    private const int Workers = 4;

    // An open page asks a second after it has drawn the last answer, which takes long on a machine that is making load.
    private static readonly TimeSpan PagePatience = TimeSpan.FromSeconds(5);

    private readonly HttpListener _listener = new() { IgnoreWriteExceptions = true };
    private readonly TaskCompletionSource _verdictServed = new();
    private readonly TimeProvider _time;
    private volatile Lazy<ReportView> _view;
    private long _lastAskedAt;

    public DashboardServer(IEnumerable<string> prefixes, RunPlan plan, TimeProvider time)
    {
        _time = time;
        _view = ViewOf(new RunResult
        {
            Seed = plan.Seed,
            Verdict = Verdict.Passed,
            Reasons = [],
            Iterations = new IterationCounts(0, 0, 0, 0, 0),
            Operations = [],
            Plan = plan,
        });
        foreach (var prefix in prefixes)
        {
            _listener.Prefixes.Add(prefix);
        }

        _listener.Start();
        for (var worker = 0; worker < Workers; worker++)
        {
            _ = Task.Run(Serve);
        }
    }

    public override void OnProgress(RunResult soFar) => _view = ViewOf(soFar);

    public override void OnEnd(RunResult result) => _view = ViewOf(result);

    /// <summary>Gives a page that is open the time to fetch the verdict.</summary>
    public void Dispose()
    {
        if (Interlocked.Read(ref _lastAskedAt) is not 0 and var askedAt && _time.GetElapsedTime(askedAt) < PagePatience)
        {
            _verdictServed.Task.Wait(PagePatience);
        }

        _listener.Close();
    }

    private static Lazy<ReportView> ViewOf(RunResult result) => new(() => new ReportView(result, isLive: true));

    private async Task Serve()
    {
        while (_listener.IsListening)
        {
            try
            {
                await Answer(await _listener.GetContextAsync().ConfigureAwait(false)).ConfigureAwait(false);
            }
            catch (Exception error) when (error is HttpListenerException or IOException or InvalidOperationException)
            {
                // The browser went away, or the run is over.
            }
        }
    }

    private async Task Answer(HttpListenerContext context)
    {
        // Disposing a response closes its connection. A client that is not told so would send its next request on it.
        using var response = context.Response;
        response.KeepAlive = false;
        var path = context.Request.Url?.AbsolutePath;
        if (context.Request.HttpMethod != HttpMethod.Get.Method || path is not ("/" or "/data.json"))
        {
            response.StatusCode = (int)HttpStatusCode.NotFound;
            return;
        }

        Interlocked.Exchange(ref _lastAskedAt, _time.GetTimestamp());
        var view = _view.Value;
        using var body = new MemoryStream();
        if (path == "/")
        {
            response.ContentType = "text/html; charset=utf-8";
            ReportPage.Write(body, view);
        }
        else
        {
            response.ContentType = "application/json";
            view.WriteJson(body);
        }

        response.Headers["Cache-Control"] = "no-store";
        response.Headers["X-Content-Type-Options"] = "nosniff";
        response.ContentLength64 = body.Length;
        await response.OutputStream.WriteAsync(body.GetBuffer().AsMemory(0, (int)body.Length)).ConfigureAwait(false);
        if (view.Result.IsComplete)
        {
            _verdictServed.TrySetResult();
        }
    }
}
