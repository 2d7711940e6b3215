namespace Swarm.Abstractions;

/// <summary>What a <see cref="BotObserver.OnNote"/> is about.</summary>
internal enum NoteKind : byte
{
    /// <summary>A role, counter, barrier or feed step.</summary>
    Blackboard,

    /// <summary>A ticket was placed. The data is a <see cref="TicketNote"/>.</summary>
    TicketPlaced,

    /// <summary>A ticket was taken. The data is a <see cref="TicketNote"/>.</summary>
    TicketTaken,

    /// <summary>A network fault was set or struck, or a frame was held or released.</summary>
    Fault,

    /// <summary>A move began, or was left out.</summary>
    Move,
}
