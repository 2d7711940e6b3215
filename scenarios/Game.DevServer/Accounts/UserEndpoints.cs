using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Routing;

namespace Game.DevServer.Accounts;

/// <summary>Accounts and profiles over REST, as the game's web site uses them.</summary>
internal static class UserEndpoints
{
    public static void MapUsers(this IEndpointRouteBuilder routes)
    {
        routes.MapPost("/users", SignUp);
        routes.MapGet("/users/{id}", GetUser);
    }

    private static async Task<IResult> SignUp(SignUpForm form, IGrainFactory grains, PlayerIds ids, Tokens tokens)
    {
        var (name, password) = (Limits.Text(form.Name, "name"), Limits.Text(form.Password, "password"));
        var id = ids.Next();
        await grains.GetGrain<IAccountGrain>(id).Save(new Account(id, name, Motto: "", Account.Hash(password)));
        return Results.Created($"/users/{id}", new { id, tokens.Issue(id).AccessToken });
    }

    private static async Task<IResult> GetUser(long id, HttpRequest request, IGrainFactory grains, PlayerIds ids, Tokens tokens)
    {
        tokens.Caller(request.Headers.Authorization);
        var account = await grains.GetGrain<IAccountGrain>(ids.Known(id)).Read();
        return Results.Ok(new { account.Id, account.Name, account.Motto });
    }

    private sealed record SignUpForm(string? Name, string? Password);
}
