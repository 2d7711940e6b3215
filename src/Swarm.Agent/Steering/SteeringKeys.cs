using Swarm.Agent.Display;

namespace Swarm.Agent.Steering;

/// <summary>
/// What the keys of the terminal do. No letter steers, so that the next command, typed ahead or pasted, cannot change the load.
/// </summary>
internal sealed class SteeringKeys(Func<SteeringRequest, SteeringAnswer> steer)
{
    private string? _note;
    private string? _refusal;

    /// <summary>The line under the live view.</summary>
    public Line Hint => _note is not null ? new($"Note (Enter adds it, Esc drops it): {_note}_", Tone.Heading)
        : _refusal is not null ? new(_refusal, Tone.Warning)
        : new("Keys: Up more, Down less, Right hold, Tab note, Ctrl-X stop", Tone.Faint);

    /// <returns>Whether the key asked something of the run.</returns>
    public bool Press(ConsoleKeyInfo key)
    {
        var request = _note is null ? Command(key) : Type(key, _note);
        _refusal = request is not null && steer(request) is { IsDone: false } refused ? refused.Text : null;
        return request is not null;
    }

    private SteeringRequest? Command(ConsoleKeyInfo key)
    {
        _note = key.Key == ConsoleKey.Tab ? "" : null;
        return key switch
        {
            { Key: ConsoleKey.UpArrow } => new() { Step = 1 },
            { Key: ConsoleKey.DownArrow } => new() { Step = -1 },
            { Key: ConsoleKey.RightArrow } => new() { Hold = true },
            { Key: ConsoleKey.X, Modifiers: ConsoleModifiers.Control } => new() { Stop = true },
            _ => null,
        };
    }

    private SteeringRequest? Type(ConsoleKeyInfo key, string note)
    {
        _note = key.Key switch
        {
            ConsoleKey.Enter or ConsoleKey.Escape => null,
            ConsoleKey.Backspace => note[..Math.Max(0, note.Length - 1)],
            _ => char.IsControl(key.KeyChar) || note.Length >= SteeringSettings.LongestNote ? note : note + key.KeyChar,
        };
        return key.Key == ConsoleKey.Enter ? new() { Note = note } : null;
    }
}
