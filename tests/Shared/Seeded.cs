using CsCheck;

namespace Swarm.Tests.Shared;

/// <summary>Property checks that try the same cases on every run. CsCheck's own seed fixes only the first case.</summary>
internal static class Seeded
{
    /// <remarks>To shrink a failure, give the seed that it prints to CsCheck's <c>Sample</c>.</remarks>
    public static void Holds<T>(this Gen<T> cases, Func<T, bool> property, int count = 100)
    {
        for (var number = 1u; number <= count; number++)
        {
            cases.Sample(property, seed: new PCG(number, number).ToString(), iter: 1, threads: 1);
        }
    }
}
