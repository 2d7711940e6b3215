using System.Diagnostics;
using Google.Protobuf.Reflection;

namespace Swarm.Templates.Scaffolding;

/// <summary>The protobuf compiler of Grpc.Tools, and the folder of its well-known types.</summary>
internal sealed class Protoc(string program, string standardImports)
{
    private const string Output = "api.binpb";

    /// <summary>Copies a file and all that it imports, apart from the well-known types, and describes them all.</summary>
    public IReadOnlyList<FileDescriptorProto> Import(string file, string destination)
    {
        if (!File.Exists(file))
        {
            throw new InvalidDataException($"There is no file \"{file}\". Give the path of your API's .proto file.");
        }

        // An import is relative to the root of the user's tree, which may be any folder above the file.
        var roots = FoldersAbove(file).ToArray();
        var files = Describe(file, roots);
        foreach (var name in files.Select(described => described.Name).Where(name => !File.Exists(Path.Combine(standardImports, name))))
        {
            var (source, copy) = (roots.Select(root => Path.Combine(root, name)).First(File.Exists), Path.Combine(destination, name));
            Directory.CreateDirectory(Path.GetDirectoryName(copy)!);

            // Not File.Copy: the source may be read-only, as Perforce leaves it, or may be in its place already.
            File.WriteAllBytes(copy, File.ReadAllBytes(source));
        }

        return files;
    }

    private static IEnumerable<string> FoldersAbove(string file)
    {
        for (var folder = Path.GetDirectoryName(file); folder is not null; folder = Path.GetDirectoryName(folder))
        {
            yield return folder;
        }
    }

    private FileDescriptorProto[] Describe(string file, string[] roots)
    {
        var imports = roots.Prepend(standardImports).Select(root => $"--proto_path={root}");
        var start = new ProcessStartInfo(program, [.. imports, "--include_imports", $"--descriptor_set_out={Output}", file])
        {
            RedirectStandardError = true,
        };
        using var process = Process.Start(start)!;
        var problems = process.StandardError.ReadToEnd();
        process.WaitForExit();
        return process.ExitCode == 0
            ? [.. FileDescriptorSet.Parser.ParseFrom(File.ReadAllBytes(Output)).File]
            : throw new InvalidDataException(
                $"protoc cannot read \"{file}\". It looks for imports in that file's folder and in the folders above it.\n{problems}");
    }
}
