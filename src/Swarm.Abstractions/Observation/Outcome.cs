namespace Swarm.Abstractions;

/// <summary>How an operation ended, which decides where it is counted.</summary>
internal enum Outcome : byte
{
    /// <summary>Counted, and in the percentiles.</summary>
    Ok,

    /// <summary>An error that the scenario declared. Treated as a success, and also counted on its own.</summary>
    Expected,

    /// <summary>An error that stays in the percentiles: leaving out the slowest samples would flatter them.</summary>
    Timeout,

    /// <summary>An error, timed apart so that quick failures cannot flatter the percentiles.</summary>
    Error,

    /// <summary>Given up by the bot's own side. Counted, but neither timed nor an error.</summary>
    Cancelled,

    /// <summary>Ended by the run or the bot while it waited for the backend. No error, but in the percentiles.</summary>
    CutOff,

    /// <summary>A stream that was counted when it opened has failed: one more error, and no more count.</summary>
    Broke,
}
