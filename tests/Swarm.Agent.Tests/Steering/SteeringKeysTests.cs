using Swarm.Agent.Steering;

namespace Swarm.Agent.Tests.Steering;

public sealed class SteeringKeysTests
{
    [Test]
    public void Keys_steer_and_take_a_note_and_a_command_that_is_typed_ahead_does_nothing()
    {
        List<SteeringRequest> asked = [];
        var keys = new SteeringKeys(request =>
        {
            asked.Add(request);
            return new SteeringAnswer(IsDone: !request.Stop, "too late");
        });
        void Press(params ConsoleKey[] pressed) => Array.ForEach(pressed, key => keys.Press(new('\0', key, false, false, false)));
        void Type(string text) => text.ToList().ForEach(letter => keys.Press(new(letter, ConsoleKey.X, false, false, false)));

        Type("swarm compare --help +q");
        Press(ConsoleKey.Enter, ConsoleKey.UpArrow, ConsoleKey.DownArrow, ConsoleKey.RightArrow, ConsoleKey.Tab);
        Type("upx");
        Press(ConsoleKey.Backspace);
        Assert.That(keys.Hint.Text, Does.EndWith(": up_"));
        Press(ConsoleKey.Enter, ConsoleKey.Tab, ConsoleKey.Escape);
        keys.Press(new('\x18', ConsoleKey.X, false, false, control: true));

        SteeringRequest[] expected =
            [new() { Step = 1 }, new() { Step = -1 }, new() { Hold = true }, new() { Note = "up" }, new() { Stop = true }];
        Assert.That(asked, Is.EqualTo(expected));
        Assert.That(keys.Hint.Text, Is.EqualTo("too late"));
    }
}
