using System.Globalization;
using Microsoft.AspNetCore.Http;

namespace Swarm.Transport.Tests.Support;

/// <summary>The backend's REST side. The first segment of the path says what to do, and the second with what.</summary>
internal static class RestProbe
{
    public static async Task Serve(HttpContext http)
    {
        switch (http.Request.Path.Value.Split('/')[1..])
        {
            case ["status", var code]:
                http.Response.StatusCode = int.Parse(code, CultureInfo.InvariantCulture);
                break;
            case ["header", var name]:
                await http.Response.WriteAsync(http.Request.Headers[name].ToString());
                break;
            case ["cookie", var value]:
                http.Response.Cookies.Append("session", value);
                break;
            case ["redirect", var code]:
                http.Response.StatusCode = int.Parse(code, CultureInfo.InvariantCulture);
                http.Response.Headers.Location = http.Request.Query["to"];
                break;
            case ["loop"]:
                http.Response.Redirect("/loop");
                break;
            case ["request"]:
                await http.Response.WriteAsync($"{http.Request.Method} ");
                await http.Request.Body.CopyToAsync(http.Response.Body);
                break;
            case ["echo"]:
                await http.Request.Body.CopyToAsync(http.Response.Body);
                break;
            case ["pause", var key]:
                var record = ProbeService.RecordOf(new Order { Key = key });
                await http.Response.WriteAsync("first ");
                await http.Response.Body.FlushAsync();
                record.Entered.TrySetResult(default);
                await record.Resume.Task.WaitAsync(http.RequestAborted);
                await http.Response.WriteAsync("last");
                break;
            case ["users", ..] or [""]:
                await http.Response.WriteAsync("ok");
                break;
            default:
                http.Response.StatusCode = StatusCodes.Status404NotFound;
                break;
        }
    }
}
