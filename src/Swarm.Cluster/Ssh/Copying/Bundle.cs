using System.Reflection;
using System.Text.Json;
using Swarm.Agent.Catalog;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Cluster.Protocol;
using Swarm.Core.Blackboard;
using static System.FormattableString;

namespace Swarm.Cluster.Ssh.Copying;

/// <summary>All that a run needs on each machine: the build, and the feeds and certificates that the run names.</summary>
internal sealed class Bundle
{
    /// <summary>Where the build goes, within the run's folder on a machine.</summary>
    public const string BuildPath = "app";

    private readonly List<BundleFile> _files = [];
    private readonly List<SettingValue> _certificates = [];
    private readonly Dictionary<string, FeedCopy> _feeds = [];

    private Bundle(AgentProgram program) => Program = program;

    public AgentProgram Program { get; }

    public IReadOnlyList<BundleFile> Files => _files;

    /// <param name="app">Has the scenarios.</param>
    /// <param name="request">The run.</param>
    /// <param name="services">The run's, which know the certificates that were set in code.</param>
    /// <param name="published">The folder of a build for the machines, to copy in place of this process's own.</param>
    /// <exception cref="UsageException">A file cannot be read.</exception>
    public static Bundle Of(AppDefinition app, RunRequest request, AgentServices services, string? published)
    {
        try
        {
            var own = AgentProgram.OfThisProcess();
            var bundle = new Bundle(published is null ? own : AgentProgram.Read(published, own.Name));
            bundle.AddBuild(app, own, ConfigFile.Find(request.Settings));
            bundle.AddCertificates(services.Transport.Tls);
            bundle.AddFeeds(app, request, services.Provider);
            return bundle;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or JsonException or FeedException)
        {
            throw new UsageException($"--ssh cannot read what it has to copy: {error.Message}");
        }
    }

    /// <summary>The settings that name the certificates' copies, given the run's folder on a machine.</summary>
    public SettingValues CertificatesIn(string folder) =>
        new([.. _certificates.Select(value => value with { Text = $"{folder}/{value.Text}" })]);

    public Dictionary<string, FeedCopy> FeedsIn(string folder) =>
        _feeds.ToDictionary(feed => feed.Key, feed => feed.Value with { File = $"{folder}/{feed.Value.File}" });

    // A feed that is made only when it is drawn from cannot be seen beforehand, but an option that names its file can.
    private static IEnumerable<IFeed> FeedsOf(ScenarioInfo info, IReadOnlyDictionary<string, string> options, IServiceProvider services)
    {
        var scenario = info.Factory(services, options)();
        var named = info.Options.Where(option => !option.IsSecret).Select(option => option.Get(scenario)).OfType<string>()
            .Where(text => Path.GetExtension(text).ToUpperInvariant() is ".CSV" or ".TSV" or ".JSONL" or ".NDJSON" && File.Exists(text));
        return DeclaredFeeds.Of(scenario).Concat(named.Select(path => new Feed<object>(path, FeedMode.Unique)));
    }

    private void AddBuild(AppDefinition app, AgentProgram own, string? config)
    {
        var sources = BuildFolder.FilesOf(Program, config).ToDictionary(path => path, path => Path.Combine(Program.Folder, path));

        // Agents must run the controller's very code, which a build that was published apart is not. So that build gives only the
        // runtime and the libraries, and it need not be published again after each edit.
        var assemblies = CodeStamp.Of(app).Builds.Keys.Append(Assembly.GetEntryAssembly()!.GetName().Name);
        foreach (var path in assemblies.SelectMany(name => new[] { $"{name}.dll", $"{name}.pdb" }))
        {
            if (!own.IsSingleFile && File.Exists(Path.Combine(own.Folder, path)))
            {
                sources[path] = Path.Combine(own.Folder, path);
            }
        }

        _files.AddRange(sources.Select(file => BundleFile.Of(file.Value, $"{BuildPath}/{file.Key}")));
    }

    private void AddCertificates(TlsOptions tls)
    {
        (Setting Setting, string? File)[] named =
        [
            (TransportSettings.Authority, tls.CertificateAuthorityFile),
            (TransportSettings.ClientCertificate, tls.ClientCertificateFile),
            (TransportSettings.ClientKey, tls.ClientKeyFile),
        ];
        foreach (var (setting, file) in named.Where(one => one.File is not null))
        {
            _certificates.Add(new SettingValue(setting.Name, AddData(file!)));
        }
    }

    private void AddFeeds(AppDefinition app, RunRequest request, IServiceProvider services)
    {
        var catalog = new ScenarioCatalog(app.ScenarioTypes);
        var feeds = request.Plan.Scenarios.SelectMany(plan => FeedsOf(catalog.Get(plan.Name), plan.Options, services));
        foreach (var feed in feeds.DistinctBy(feed => feed.Path))
        {
            var (file, name) = FeedFile.Find(feed);
            _feeds[feed.Path] = new FeedCopy(AddData(file.FullName), name);
        }
    }

    // The extension says how a feed is read.
    private string AddData(string source)
    {
        _files.Add(BundleFile.Of(source, Invariant($"data/{_files.Count}{Path.GetExtension(source)}")));
        return _files[^1].Path;
    }
}
