using System.Text;
using Spectre.Console;
using Spectre.Console.Rendering;
using Swarm.Agent.Hosting;
using Swarm.Results;

namespace Swarm.Agent.Display;

/// <summary>Where all output goes, from any thread. Whatever is written stays text: it is never read as markup or escape codes.</summary>
internal sealed class Terminal
{
    private const int DefaultWidth = 80;
    private const int PipedTableWidth = 120;

    private readonly Lock _gate = new();
    private readonly TextWriter _output;
    private readonly TextWriter _errors;
    private readonly IAnsiConsole? _screen;
    private volatile bool _isShowingLive;

    /// <param name="output">Takes plain lines.</param>
    /// <param name="errors">Takes problems and warnings.</param>
    /// <param name="screen">If given, it takes the place of <paramref name="output"/>, with colour and a live view.</param>
    public Terminal(TextWriter output, TextWriter errors, IAnsiConsole? screen = null) =>
        (_output, _errors, _screen) = (output, errors, screen);

    /// <summary>Whether lines can be redrawn.</summary>
    public bool IsLive => _screen is not null;

    /// <summary>For text that is written to be read, such as help.</summary>
    public int Width => _screen?.Profile.Width is > 20 and var width ? width : DefaultWidth;

    /// <summary>For tables. What reads a pipe, such as a CI log, has more room.</summary>
    public int TableWidth => IsLive ? Width : PipedTableWidth;

    /// <summary>For messages and reasons. In a pipe each stays on one line, where grep finds it.</summary>
    public int MessageWidth => IsLive ? Width : int.MaxValue;

    public int Height => _screen?.Profile.Height ?? int.MaxValue;

    /// <summary>Set for the process's own console, whose reader may fall behind.</summary>
    private ConsoleQueue? Queue { get; init; }

    public static Terminal OfProcess(ConsoleQueue queue)
    {
        if (Console.IsOutputRedirected || Environment.GetEnvironmentVariable("TERM") == "dumb")
        {
            return new Terminal(queue.Output, queue.Error) { Queue = queue };
        }

        var colors = Environment.GetEnvironmentVariable("NO_COLOR") is { Length: > 0 }
            ? ColorSystemSupport.NoColors
            : ColorSystemSupport.Detect;

        // Spectre finds out what the terminal can do only from the console's own writer.
        var screen = AnsiConsole.Create(new AnsiConsoleSettings { ColorSystem = colors });
        screen.Profile.Out = new Screen(queue.Output, screen.Profile.Out);
        return new Terminal(queue.Output, queue.Error, screen.Profile.Capabilities.Ansi ? screen : null) { Queue = queue };
    }

    /// <summary>Writes what a scenario has logged, unless the console's reader is too far behind.</summary>
    public void Log(IReadOnlyList<Line> lines)
    {
        if (Queue?.Admits(lines.Count) != false)
        {
            Write(lines);
        }
    }

    /// <summary>Says how many log lines were lost since this was last asked; null if none was.</summary>
    public string? TakeLossWarning() => Queue?.TakeLostLines() is > 0 and var lost
        ? $"{Figures.Count(lost, "log line")} had to be left out, because the console was not read fast enough. Log less, or to a file."
        : null;

    /// <summary>Writes the text as it is laid out, line breaks included.</summary>
    public void WriteLine(string text = "", Tone tone = Tone.Plain) => Write(SafeText.Lines(text).Select(line => new Line(line, tone)));

    /// <summary>Writes prose, wrapped to the width, with later lines indented as far as <paramref name="prefix"/> reaches.</summary>
    public void WriteWrapped(string text, Tone tone = Tone.Plain, string prefix = "") => Write(Line.Wrap(text, MessageWidth, prefix, tone));

    /// <summary>Writes the lines together, with no other thread's between them.</summary>
    public void Write(IEnumerable<Line> lines)
    {
        var all = lines.ToList();
        Locked(() =>
        {
            if (_screen is null)
            {
                _output.Write(string.Concat(all.Select(line => SafeText.Escape(line.Text) + _output.NewLine)));
            }
            else
            {
                _screen.Write(new Verbatim(all, padTo: _isShowingLive ? Width - 1 : 0));
            }
        });
    }

    public void Warn(string text) => WriteAside("warning: ", text, Tone.Warning);

    public void Error(string text) => WriteAside("error: ", text, Tone.Bad);

    /// <summary>Runs <paramref name="body"/> with a way to redraw some lines below all other output. They vanish when it returns.</summary>
    public void ShowLive(Action<Action<IReadOnlyList<Line>>> body)
    {
        var screen = _screen ?? throw new InvalidOperationException("This terminal cannot redraw lines.");
        _isShowingLive = true;
        try
        {
            screen.Live(new Verbatim([])).AutoClear(true).Overflow(VerticalOverflow.Crop).Cropping(VerticalOverflowCropping.Bottom)
                .Start(live => body(lines =>
                {
                    if (Queue?.IsBehind != true)
                    {
                        Locked(() => live.UpdateTarget(new Verbatim(lines, cutAt: Width - 1)));
                    }
                }));
        }
        finally
        {
            _isShowingLive = false;
        }
    }

    /// <summary>Undoes what a live view does to the terminal, for a process that is about to exit in the middle of one.</summary>
    public void Restore() => _screen?.Cursor.Show();

    private void WriteAside(string label, string text, Tone tone)
    {
        if (_screen is not null && !Console.IsErrorRedirected)
        {
            WriteWrapped(text, tone, label);
            return;
        }

        var lines = PlainText.Wrap(text, int.MaxValue, label);
        Locked(() => _errors.Write(string.Concat(lines.Select(line => line + _errors.NewLine))));
    }

    private void Locked(Action write)
    {
        lock (_gate)
        {
            write();
        }
    }

    /// <summary>The terminal's size, with another way to write to it.</summary>
    private sealed class Screen(TextWriter writer, IAnsiConsoleOutput console) : IAnsiConsoleOutput
    {
        public TextWriter Writer => writer;

        public bool IsTerminal => true;

        public int Width => console.Width;

        public int Height => console.Height;

        public void SetEncoding(Encoding encoding) => console.SetEncoding(encoding);
    }

    /// <summary>
    /// Lines as they are. Spectre's own text would be wrapped again, and a command that is broken in two cannot be copied.
    /// </summary>
    private sealed class Verbatim(IReadOnlyList<Line> lines, int cutAt = int.MaxValue, int padTo = 0) : Renderable
    {
        protected override IEnumerable<Segment> Render(RenderOptions options, int maxWidth) => lines.SelectMany(line =>
        {
            // A line that is written during a live view lands on that view's old text, and must cover it.
            var safe = SafeText.Escape(line.Text);
            var padded = safe + new string(' ', Math.Max(0, padTo - PlainText.Width(safe)));
            var text = new Segment(padded, options.ColorSystem == ColorSystem.NoColors ? Style.Plain : StyleOf(line.Tone));
            return new[] { Segment.Truncate(text, cutAt) ?? Segment.Empty, Segment.LineBreak };
        });

        private static Style StyleOf(Tone tone) => tone switch
        {
            Tone.Heading => new Style(decoration: Decoration.Bold),
            Tone.Faint => new Style(decoration: Decoration.Dim),
            Tone.Good => new Style(Color.Green),
            Tone.Warning => new Style(Color.Olive),
            Tone.Bad => new Style(Color.Red),
            _ => Style.Plain,
        };
    }
}
