using System.Buffers.Binary;
using System.Collections.Concurrent;
using System.Reflection;
using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

namespace Swarm.Core.Failures;

/// <summary>
/// Finds a failed NUnit assert by its source text. Once the runtime has optimized a scenario and inlined <c>Assert.That</c>, a stack
/// trace has no line for it, or an earlier one. But the compiler has put the text of its arguments into the method, and NUnit's message
/// quotes that text.
/// </summary>
internal static class WrittenAsserts
{
    private const string Opening = "Assert.That(";
    private const BindingFlags Declared =
        BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    private static readonly ConcurrentDictionary<Type, Literal[]> Literals = new();

    /// <summary>The statements of a class, with its lambdas and async methods, that an assert's message quotes.</summary>
    public static List<(MethodBase Method, string File, int Line)> QuotedBy(string message, Type type)
    {
        var quote = message.IndexOf(Opening, StringComparison.Ordinal);
        var literals = quote < 0 ? [] : Literals.GetOrAdd(type, Read);
        var found = new List<(MethodBase, string, int)>();
        for (var at = 0; at < literals.Length; at++)
        {
            // An assert of a plain condition has no second argument of its own.
            var (literal, next) = (literals[at], literals.ElementAtOrDefault(at + 1));
            var text = message.AsSpan(quote + Opening.Length);
            if (Skip(ref text, literal.Text) && Skip(ref text, ", ")
                && (Skip(ref text, "Is.True)") || (next is not null && Skip(ref text, next.Text) && Skip(ref text, ")"))))
            {
                found.Add((literal.Method, literal.File, literal.Line));
            }
        }

        return found;
    }

    private static bool Skip(ref ReadOnlySpan<char> text, string start)
    {
        var matches = text.StartsWith(start);
        text = matches ? text[start.Length..] : text;
        return matches;
    }

    private static Literal[] Read(Type type)
    {
        try
        {
            var path = type.Assembly.Location;
            using var image = new PEReader(File.OpenRead(path));
            image.TryOpenAssociatedPortablePdb(path, static pdb => File.Exists(pdb) ? File.OpenRead(pdb) : null, out var found, out _);
            using var symbols = found;
            return symbols is null ? [] : [.. MethodsOf(type).SelectMany(method => LiteralsOf(method, symbols.GetMetadataReader()))];
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or BadImageFormatException or ArgumentException)
        {
            // As with an assembly that has no file of its own. The stack trace is then all there is.
            return [];
        }
    }

    private static IEnumerable<MethodBase> MethodsOf(Type type) =>
        type.GetMethods(Declared).Concat(type.GetNestedTypes(Declared).SelectMany(MethodsOf));

    private static IEnumerable<Literal> LiteralsOf(MethodBase method, MetadataReader symbols)
    {
        const byte StringTable = 0x70;
        var code = method.GetMethodBody()?.GetILAsByteArray() ?? [];
        var statements = symbols.GetMethodDebugInformation(MetadataTokens.MethodDefinitionHandle(method.MetadataToken))
            .GetSequencePoints().Where(static point => !point.IsHidden).ToList();
        for (var at = 0; at + sizeof(int) < code.Length; at++)
        {
            if (code[at] == OpCodes.Ldstr.Value && code[at + sizeof(int)] == StringTable
                && statements.FindLastIndex(point => point.Offset <= at) is >= 0 and var index)
            {
                var text = method.Module.ResolveString(BinaryPrimitives.ReadInt32LittleEndian(code.AsSpan(at + 1)));
                var file = symbols.GetString(symbols.GetDocument(statements[index].Document).Name);
                yield return new Literal(text, method, file, statements[index].StartLine);
                at += sizeof(int);
            }
        }
    }

    private sealed record Literal(string Text, MethodBase Method, string File, int Line);
}
