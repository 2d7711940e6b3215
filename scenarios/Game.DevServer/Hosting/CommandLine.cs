using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using System.Globalization;
using System.Net;
using System.Reflection;

namespace Game.DevServer.Hosting;

/// <summary>Reads <see cref="DevServerOptions"/> from <c>--Key=value</c>, <c>--key value</c> and, for a switch, <c>--Key</c>.</summary>
public static class CommandLine
{
    private static readonly PropertyInfo[] Options = typeof(DevServerOptions).GetProperties();

    public static string Help => string.Join(Environment.NewLine, Options.Select(Describe).Prepend("The sample game's backend. Options:"));

    /// <exception cref="FormatException">Lists every option that is unknown or has a bad value.</exception>
    public static DevServerOptions Parse(IEnumerable<string> args)
    {
        var options = new DevServerOptions();
        var problems = new List<string>();
        var words = new Queue<string>(args);
        while (words.TryDequeue(out var word))
        {
            var parts = word.Split('=', 2);
            var value = parts.Length == 2 ? parts[1] : words.TryPeek(out var next) && !IsOption(next) ? words.Dequeue() : null;
            if (Set(options, parts[0], value) is { } problem)
            {
                problems.Add(problem);
            }
        }

        return problems.Count == 0 ? options : throw new FormatException(string.Join(Environment.NewLine, problems));
    }

    private static bool IsOption(string word) => word.StartsWith("--", StringComparison.Ordinal);

    private static string? Set(DevServerOptions options, string name, string? text)
    {
        var option = Array.Find(Options, known => name.Equals($"--{known.Name}", StringComparison.OrdinalIgnoreCase));
        if (option is null)
        {
            return $"The DevServer has no option \"{name}\". It has {string.Join(", ", Options.Select(known => known.Name))}.";
        }

        var (value, expected) = Read(option, text);
        if (value is null)
        {
            return $"The DevServer's option {option.Name} cannot be \"{text}\". Write {expected}.";
        }

        option.SetValue(options, value);
        return null;
    }

    private static (object? Value, string Expected) Read(PropertyInfo option, string? text)
    {
        if (option.GetCustomAttribute<RangeAttribute>() is { } range)
        {
            var valid = int.TryParse(text, CultureInfo.InvariantCulture, out var number) && range.IsValid(number);
            return (valid ? number : null, $"a whole number from {range.Minimum} to {range.Maximum}");
        }

        if (option.PropertyType == typeof(IPAddress))
        {
            // A ticket names the address, so it must be one that a player can send to.
            var valid = IPAddress.TryParse(text, out var address) && !address.Equals(IPAddress.Any) && !address.Equals(IPAddress.IPv6Any);
            return (valid ? address : null, "one IP address of this machine");
        }

        return option.PropertyType == typeof(bool)
            ? (bool.TryParse(text ?? bool.TrueString, out var on) ? on : null, "true or false")
            : (File.Exists(text) ? text : null, "the path of a file that exists");
    }

    private static string Describe(PropertyInfo option)
    {
        var standard = option.GetValue(new DevServerOptions()) is (int or IPAddress) and var value ? $" Default: {value}." : "";
        return $"  --{option.Name,-16} {option.GetCustomAttribute<DescriptionAttribute>()?.Description}{standard}";
    }
}
