namespace Swarm.Results;

/// <summary>
/// Judges one threshold over consecutive windows, which begin when the warm-up ends. A sample is in the window that it ended in.
/// </summary>
internal sealed class WindowWatch(Threshold threshold, int windowSeconds, int firstSecond)
{
    private const int MaxBreaches = 100;
    private const double LongestLeadIn = 3600;

    private readonly List<Breach> _breaches = [];

    // Nothing can end before the quickest iteration has had its time. Windows from before then wait here, in case a quicker one comes.
    private readonly List<Window> _leadIn = [];
    private double _leadInSeconds = LongestLeadIn;
    private bool _hasIterationEnded;
    private Window _window = new(0);

    /// <summary>The figure in the worst window so far; null if none had samples.</summary>
    public double? Worst { get; private set; }

    public long BrokenWindows { get; private set; }

    public IReadOnlyList<Breach> Breaches => _breaches;

    /// <summary>Takes the run's seconds, in order.</summary>
    public void Add(SecondTotals second)
    {
        NoteIterations(second);
        var isMeasured = second.Second >= firstSecond;
        var index = isMeasured ? (second.Second - firstSecond) / windowSeconds : 0;
        if (index != _window.Index)
        {
            Close(next: index);
        }

        if (threshold.IsOnGauge)
        {
            if (isMeasured && second.EndsUnderLoad && second.Gauges.TryGetValue(threshold.Subject, out var level))
            {
                _window.Gauge.Add(level, underLoad: true);
            }
        }
        else if ((isMeasured || !threshold.IsSum) && second.Operations.Find(threshold.Subject, threshold.Scenario) is { } totals)
        {
            _window.Totals.Add(totals);
        }

        if (isMeasured)
        {
            _window.Add(second);
            if ((second.Second + 1 - firstSecond) % windowSeconds == 0)
            {
                Close(next: index + 1);
            }
        }
    }

    /// <summary>Carries on for another name. Neither name may have had samples yet, so that the windows so far were the same.</summary>
    public WindowWatch ForMatch(Threshold match)
    {
        var watch = new WindowWatch(match, windowSeconds, firstSecond)
        {
            Worst = Worst,
            BrokenWindows = BrokenWindows,
            _leadInSeconds = _leadInSeconds,
            _hasIterationEnded = _hasIterationEnded,
            _window = _window.WithoutSamples(),
        };
        watch._breaches.AddRange(_breaches);
        watch._leadIn.AddRange(_leadIn);
        return watch;
    }

    /// <summary>Judges the last, unfinished window.</summary>
    public void Finish()
    {
        Close(_window.Index + 1);
        ShortenLeadIn(_hasIterationEnded ? _leadInSeconds : 0);
    }

    private void NoteIterations(SecondTotals second)
    {
        foreach (var totals in second.Operations.All
            .Where(row => row is { Kind: OperationKind.Iteration, Totals.Count: > 0 }).Select(row => row.Totals))
        {
            _hasIterationEnded = true;
            ShortenLeadIn(totals.Successes() == totals.Count ? totals.Times?.MinMs / 1000 ?? 0 : 0);
        }
    }

    private void ShortenLeadIn(double seconds)
    {
        _leadInSeconds = Math.Min(_leadInSeconds, seconds);
        var due = _leadIn.FindAll(window => !IsInLeadIn(window));
        _leadIn.RemoveAll(window => !IsInLeadIn(window));
        due.ForEach(Judge);
    }

    // A twentieth of a window is the ordinary time of a call, and no reason to leave the window out.
    private bool IsInLeadIn(Window window) => StartOf(window) + (windowSeconds / 20.0) < _leadInSeconds;

    private void Close(int next)
    {
        (var window, _window) = (_window, new Window(next));
        if (threshold is { IsSum: true, IsUpperBound: false } && IsInLeadIn(window))
        {
            _leadIn.Add(window);
        }
        else
        {
            Judge(window);
        }
    }

    private void Judge(Window window)
    {
        // A window that the load did not fill would break a lower bound on a sum through no fault of the backend's.
        var isShort = threshold.IsSum && !threshold.IsUpperBound
            && !(window.IsFull && window.LastSecond + 1 == StartOf(window) + windowSeconds);
        var figure = isShort || (threshold.IsSum && window.Seconds == 0) ? null
            : threshold.IsOnGauge ? threshold.Measure(window.Gauge)
            : threshold.Measure(window.Totals, windowSeconds);
        if (figure is not { } value)
        {
            return;
        }

        Worst = threshold.Worse(Worst ?? value, value);
        if (!threshold.Holds(value))
        {
            BrokenWindows++;
            AddBreach(window);
        }
    }

    private int StartOf(Window window) => firstSecond + (window.Index * windowSeconds);

    private void AddBreach(Window window)
    {
        var (from, to) = (StartOf(window), StartOf(window) + windowSeconds);
        if (_breaches is [.., var last] && last.ToSeconds == from)
        {
            _breaches[^1] = last with { ToSeconds = to };
        }
        else if (_breaches.Count < MaxBreaches)
        {
            _breaches.Add(new Breach(from, to, window.Instances, window.Bots, window.Seconds > 0 ? window.Iterations / window.Seconds : 0));
            _breaches.Sort(static (one, other) => one.FromSeconds.CompareTo(other.FromSeconds));
        }
    }

    private sealed class Window(int index)
    {
        public int Index { get; } = index;

        public OperationTotals Totals { get; private set; } = new();

        public GaugeTotals Gauge { get; private set; } = new();

        public double Seconds { get; private set; }

        public int LastSecond { get; private set; } = -1;

        public bool IsFull { get; private set; } = true;

        public long Instances { get; private set; }

        public long Bots { get; private set; }

        public long Iterations { get; private set; }

        public Window WithoutSamples()
        {
            var copy = (Window)MemberwiseClone();
            (copy.Totals, copy.Gauge) = (new(), new());
            return copy;
        }

        public void Add(SecondTotals second)
        {
            Seconds += second.Length;
            LastSecond = second.Second;
            IsFull &= second.IsFull;
            Instances = Math.Max(Instances, (long)second.Gauges.GetValueOrDefault(GaugeNames.Instances).Peak);
            Bots = Math.Max(Bots, (long)second.Gauges.GetValueOrDefault(GaugeNames.Bots).Peak);
            Iterations += second.Operations.Measured
                .Where(operation => operation.Kind == OperationKind.Iteration)
                .Sum(operation => operation.Totals.Count);
        }
    }
}
