using Swarm.Results;

namespace Swarm.Agent.Verbs.Capacity;

/// <summary>Where a search looks.</summary>
/// <param name="IsRate">Whether levels are starts per second or numbers of instances.</param>
/// <param name="From">The first level.</param>
/// <param name="To">No level is above it.</param>
/// <param name="Precision">The search ends when a broken level is at most this share above one that held.</param>
internal sealed record CapacityRange(bool IsRate, double From, double To, double Precision)
{
    /// <summary>If the first level breaks, the search goes down as far as this.</summary>
    public double Lowest => Math.Min(From, IsRate ? Round(From / 16) : 1);

    /// <summary>To a whole number of instances, or to a rate of three significant digits.</summary>
    public double Round(double level)
    {
        var digits = IsRate ? 2 - (int)Math.Floor(Math.Log10(level)) : 0;
        return digits >= 0 ? Math.Round(level, Math.Min(digits, 15)) : Math.Round(level / Math.Pow(10, -digits)) * Math.Pow(10, -digits);
    }

    public string Describe(double level) => IsRate ? Figures.Rate(level) : Figures.Count((long)level, "instance");
}
