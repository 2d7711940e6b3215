using System.Runtime.CompilerServices;
using Swarm.Abstractions;

namespace Swarm.Bots.Updates;

/// <summary>The row of a tracked push, and the timed rows that are named after it.</summary>
internal sealed class UpdateRows(Operation push)
{
    private static readonly ConditionalWeakTable<Operation, UpdateRows> Known = [];

    public Operation Push => push;

    public Operation Gap { get; } = new(OperationKind.Update, $"{push.Name} gap");

    public Operation InputDelay { get; } = new(OperationKind.Update, $"{push.Name} input delay");

    public static UpdateRows Of(Operation push) => Known.GetValue(push, static push => new(push));
}
