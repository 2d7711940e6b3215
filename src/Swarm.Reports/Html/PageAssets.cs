namespace Swarm.Reports.Html;

/// <summary>Reads the markup, styles and scripts that are embedded for Swarm's pages.</summary>
internal static class PageAssets
{
    public static string Read(string asset)
    {
        using var reader = new StreamReader(typeof(PageAssets).Assembly.GetManifestResourceStream($"Report.{asset}")
            ?? throw new InvalidOperationException($"The report's {asset} is not embedded."));

        // A browser hashes a script after it has turned CRLF into LF.
        return reader.ReadToEnd().Replace("\r\n", "\n", StringComparison.Ordinal);
    }
}
