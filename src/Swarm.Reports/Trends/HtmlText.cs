using System.Net;
using Swarm.Results;

namespace Swarm.Reports.Trends;

/// <summary>Keeps a name or a reason text, in an element or in a quoted attribute.</summary>
internal static class HtmlText
{
    public static string Of(string text) => WebUtility.HtmlEncode(SafeText.Escape(text));
}
