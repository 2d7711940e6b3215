using System.Text.RegularExpressions;

namespace Swarm.Core.Blackboard;

/// <summary>Numbers with a decimal point, such as <c>1,200.5</c>, or with a decimal comma, such as <c>1.200,5</c>.</summary>
internal sealed partial class NumberNotation(bool isWhole) : Notation
{
    private const string Start = @"^(?<sign>[-+\u2212]?)";
    private const string End = "(?<power>[eE][-+]?[0-9]+)?$";

    private bool _groupsWithPoints;

    public override string Doubt => "whose mark may stand for decimals or for thousands";

    public override void Learn(string text)
    {
        base.Learn(text);
        _groupsWithPoints |= text.Contains('.', StringComparison.Ordinal) && ReadBothWays(text) is (null, not null);
    }

    protected override (string? First, string? Second) ReadBothWays(string text) => text.AsSpan().ContainsAnyExceptInRange('0', '9')
        ? (Plain(WithPoint().Match(text)), Plain(WithComma().Match(text)))
        : (text, text);

    protected override string? Choose(string text, string first, string second) => text.Contains('.', StringComparison.Ordinal) switch
    {
        // 1.234 is the usual way to write a fraction. It is thousands only beside a value that shows points to be, such as 1.234,5.
        true when ShowedSecondWay && !_groupsWithPoints => null,
        true when !ShowedSecondWay && !isWhole => first,
        _ => base.Choose(text, first, second),
    };

    [GeneratedRegex(Start + @"(?<whole>[1-9][0-9]{0,2}([,'\u2019\s][0-9]{3})+|[0-9]+|(?=\.[0-9]))(\.(?<part>[0-9]+))?" + End)]
    private static partial Regex WithPoint();

    [GeneratedRegex(Start + @"(?<whole>[1-9][0-9]{0,2}([.'\u2019\s][0-9]{3})+|[0-9]+|(?=,[0-9]))(,(?<part>[0-9]+))?" + End)]
    private static partial Regex WithComma();

    private string? Plain(Match number)
    {
        if (!number.Success)
        {
            return null;
        }

        var sign = number.Groups["sign"].Value is "" or "+" ? "" : "-";
        var whole = string.Concat(number.Groups["whole"].Value.Where(char.IsAsciiDigit)).PadLeft(1, '0');
        var part = isWhole ? number.Groups["part"].Value.TrimEnd('0') : number.Groups["part"].Value;
        return $"{sign}{whole}{(part.Length > 0 ? "." : "")}{part}{number.Groups["power"].Value}";
    }
}
