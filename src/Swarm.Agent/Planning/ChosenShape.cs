using Swarm.Agent.Configuration;
using Swarm.Core.Load;
using Swarm.Results;

namespace Swarm.Agent.Planning;

/// <summary>One of the user's load shapes that a source has named. Its faults become problems of the command.</summary>
internal sealed record ChosenShape(string Name, CheckedShape Shape, LoadUnit Unit, TimeSpan? Length)
{
    /// <summary>Null, with a problem, unless the app has a sound shape of that name in any letter case.</summary>
    public static ChosenShape? Find(string name, AppDefinition app, Problems problems)
    {
        if (!app.LoadShapes.TryGetKey(name, out var added))
        {
            var cure = app.LoadShapes.IsEmpty
                ? "Add it with SwarmApp.AddLoadShape."
                : $"Name one of: {string.Join(", ", app.LoadShapes.Keys)}.";
            Refuse($"There is no load shape \"{name}\". {cure}", problems);
            return null;
        }

        var shape = new CheckedShape(added, app.LoadShapes[added]);
        return Try(() => new ChosenShape(added, shape, shape.Unit, shape.Length), problems);
    }

    /// <summary>Null if it has a fault in the run's <paramref name="length"/>, which is then a problem.</summary>
    public ShapePlan? Survey(TimeSpan length, Problems problems) => Try(() => Shape.Survey(length), problems);

    private static T? Try<T>(Func<T> ask, Problems problems)
        where T : class
    {
        try
        {
            return ask();
        }
        catch (LoadShapeException error)
        {
            Refuse(error.Message, problems);
            return null;
        }
    }

    private static void Refuse(string problem, Problems problems)
    {
        problems.Add(problem);
        problems.Refused.Add(LoadSettings.Shape);
    }
}
