using System.Globalization;
using System.Net;
using System.Text;
using Swarm.Results;

namespace Swarm.Reports.Live;

/// <summary>Serves the live page and its data, and passes on what its owner asks of the run.</summary>
internal sealed class DashboardServer : RunOutput, IDisposable
{
    // A crowd of browsers must not take the load's threads or memory.
    private const int MaxReaders = 64;
    private const int LongestRequestBytes = 4096;
    private const int LongestPageName = 32;
    private const string NeedsSecret = "Use the whole address that the run printed: it holds the secret.";

    private static readonly TimeSpan LongestWait = TimeSpan.FromSeconds(10);

    private readonly HttpListener _listener = new() { IgnoreWriteExceptions = true };
    private readonly PageAccess _access;
    private readonly Func<string, (bool IsDone, string Text)> _steer;
    private readonly TimeProvider _time;
    private readonly Viewers _viewers;
    private volatile LiveView _view;
    private int _readers;

    /// <param name="prefixes">Where to listen.</param>
    /// <param name="access">Who may do what.</param>
    /// <param name="first">What to show until the run reports.</param>
    /// <param name="steer">Takes the JSON of a request, and says what was done or why nothing was.</param>
    /// <param name="time">Bounds the waits.</param>
    public DashboardServer(
        IEnumerable<string> prefixes, PageAccess access, LiveView first, Func<string, (bool IsDone, string Text)> steer, TimeProvider time)
    {
        (_access, _view, _steer, _time, _viewers) = (access, first, steer, time, new Viewers(time));
        foreach (var prefix in prefixes)
        {
            _listener.Prefixes.Add(prefix);
        }

        _listener.Start();
        _ = Task.Run(Accept);
    }

    public override void OnProgress(RunResult soFar)
    {
        // The last figures can be complete a moment before the result is, and a page that took them for it would ask no more.
        if (!soFar.IsComplete)
        {
            OnEnd(soFar);
        }
    }

    public override void OnEnd(RunResult result) => _view.Replace(result, next => _view = next);

    public void Dispose()
    {
        _viewers.WaitUntilAllHaveTheVerdict();
        _listener.Close();
    }

    private static bool IsHangUp(Exception error) => error is HttpListenerException or IOException or InvalidOperationException;

    private static Task Say(HttpListenerResponse response, HttpStatusCode status, string text) =>
        Send(response, status, "text/plain; charset=utf-8", Encoding.UTF8.GetBytes(text));

    private static async Task Send(HttpListenerResponse response, HttpStatusCode status, string type, byte[] body)
    {
        // Closing a response closes its connection. A client that is not told so would send its next request on it.
        (response.StatusCode, response.ContentType, response.ContentLength64, response.KeepAlive) = ((int)status, type, body.Length, false);
        response.Headers["Cache-Control"] = "no-store";
        response.Headers["X-Content-Type-Options"] = "nosniff";
        response.Headers["X-Frame-Options"] = "DENY";
        response.Headers["Referrer-Policy"] = "same-origin";
        await response.OutputStream.WriteAsync(body).ConfigureAwait(false);
        response.Close();
    }

    private async Task Accept()
    {
        while (_listener.IsListening)
        {
            try
            {
                var context = await _listener.GetContextAsync().ConfigureAwait(false);
                _ = Task.Run(() => Serve(context));
            }
            catch (Exception error) when (IsHangUp(error))
            {
                // The run is over.
            }
        }
    }

    private async Task Serve(HttpListenerContext context)
    {
        try
        {
            await Answer(context).ConfigureAwait(false);
        }
        catch (Exception error) when (IsHangUp(error))
        {
            context.Response.Abort();
        }
    }

    private Task Answer(HttpListenerContext context)
    {
        var (request, response) = (context.Request, context.Response);
        var (path, isOwner) = _access.Read(request.Url?.AbsolutePath ?? "");
        if (!PageAccess.IsOwnSite(request.Headers["Origin"], request.Headers["Host"]))
        {
            return Say(response, HttpStatusCode.Forbidden, "Another site cannot use this page.");
        }

        switch (request.HttpMethod, path)
        {
            case var _ when !_access.MayRead(isOwner):
            case ("POST", _) when !isOwner:
                return Say(response, HttpStatusCode.Forbidden, NeedsSecret);
            case ("POST", "/steer"):
                return Steer(request, response);
            case ("GET", "/" or "/data.json"):
                return Show(request, response, isPage: path == "/");
            case ("GET", ""):
                // The page's own requests are relative to its folder.
                response.RedirectLocation = $"/{_access.Secret}/";
                return Say(response, HttpStatusCode.Found, "");
            default:
                return Say(response, HttpStatusCode.NotFound, "There is no such page.");
        }
    }

    private async Task Steer(HttpListenerRequest request, HttpListenerResponse response)
    {
        var body = new byte[LongestRequestBytes];
        var length = await request.InputStream.ReadAtLeastAsync(body, body.Length, throwOnEndOfStream: false).ConfigureAwait(false);

        // The run's end waits for this answer, since a stop may be what ends it.
        var asking = Guid.NewGuid().ToString();
        _viewers.Saw(asking);
        var (isDone, text) = length < body.Length ? _steer(Encoding.UTF8.GetString(body, 0, length)) : (false, "The request is too long.");
        await Say(response, isDone ? HttpStatusCode.OK : HttpStatusCode.BadRequest, text).ConfigureAwait(false);
        _viewers.Forget(asking);
    }

    /// <summary>A page names itself and the version that it has, and is answered as soon as there is a newer one.</summary>
    private async Task Show(HttpListenerRequest request, HttpListenerResponse response, bool isPage)
    {
        try
        {
            if (Interlocked.Increment(ref _readers) > MaxReaders)
            {
                await Say(response, HttpStatusCode.ServiceUnavailable, $"{MaxReaders} pages are open already.").ConfigureAwait(false);
                return;
            }

            var page = request.QueryString["page"] is { Length: <= LongestPageName } name ? name : "";
            _viewers.Saw(page);
            if (_view is { IsLast: false } known && request.QueryString["after"] == known.Version.ToString(CultureInfo.InvariantCulture))
            {
                await known.Outdated.WaitAsync(LongestWait, _time).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
                _viewers.Saw(page);
            }

            var view = _view;
            response.Headers["X-Version"] = view.Version.ToString(CultureInfo.InvariantCulture);
            var (type, body) = isPage ? ("text/html; charset=utf-8", view.Page) : ("application/json", view.Json);
            await Send(response, HttpStatusCode.OK, type, body).ConfigureAwait(false);
            if (view.IsLast)
            {
                _viewers.Forget(page);
            }
        }
        finally
        {
            Interlocked.Decrement(ref _readers);
        }
    }
}
