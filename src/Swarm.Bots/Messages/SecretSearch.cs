using System.Buffers;
using System.Collections;
using System.Globalization;
using System.Net.Http.Headers;
using System.Net.Http.Json;
using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Unicode;
using Google.Protobuf;
using Grpc.Core;
using Swarm.Abstractions;

namespace Swarm.Bots.Messages;

/// <summary>
/// Learns the secrets of one message as it passes, so that they are known after the message is gone. It formats nothing, and looks at a
/// bounded part of a large message.
/// </summary>
internal struct SecretSearch
{
    private const int MaxValues = 256;
    private const int MaxItems = 32;
    private const int MaxDepth = 8;
    private const int LongestText = 16 << 10;

    private readonly InstanceSecrets _secrets;
    private int _values;

    private SecretSearch(InstanceSecrets secrets) => _secrets = secrets;

    private enum Place
    {
        Open,
        InsideSecret,
        Secret,
    }

    public static void Run(object? message, InstanceSecrets secrets)
    {
        try
        {
            new SecretSearch(secrets).Visit(message, Place.Open, depth: 0);
        }
        catch (Exception)
        {
            // A message may be any type of the user's, and may be changing. That must not fail the call that carries it.
        }
    }

    /// <summary>Pushes are many and seldom hold a secret, so only those whose type declares one are searched as they pass.</summary>
    public static void RunOnPush(object? push, InstanceSecrets secrets)
    {
        if (push is string || (push is not null && MessageLayout.Of(push).DeclaresSecrets))
        {
            Run(push, secrets);
        }
    }

    private static Place PlaceOf(bool isSecret, Place outer) =>
        isSecret ? Place.Secret : outer == Place.Open ? Place.Open : Place.InsideSecret;

    private void Visit(object? value, Place place, int depth)
    {
        if (value is null || depth++ > MaxDepth || (_values++ > MaxValues && place != Place.Secret))
        {
            return;
        }

        // The messages of every call come first, since each case that is passed costs a cast.
        switch (value)
        {
            case string text:
                VisitText(text, place);
                break;
            case ByteString bytes:
                VisitBytes(bytes.Span, place);
                break;
            case IMessage:
                VisitFields(value, place, depth);
                break;
            case HttpRequestMessage request:
                VisitText(request.RequestUri?.OriginalString ?? "", place);
                VisitHeaders(request.Headers);
                VisitBody(request.Content, isBuffered: false, depth);
                break;
            case HttpResponseMessage response:
                VisitHeaders(response.Headers);
                VisitBody(response.Content, isBuffered: true, depth);
                break;
            case HttpContent:
                // It is searched with its request or response.
                break;
            case byte[] bytes:
                VisitBytes(bytes, place);
                break;
            case int or long or uint or ulong or Guid when place == Place.Secret:
                _secrets.Add(Convert.ToString(value, CultureInfo.InvariantCulture) is { } number and not "0" ? number : "");
                break;
            case Uri or JsonNode or JsonElement:
                VisitText((value as Uri)?.OriginalString ?? value.ToString()!, place);
                break;
            case Metadata.Entry entry:
                Visit(entry.IsBinary ? entry.ValueBytes : entry.Value, PlaceOf(SecretNames.IsSecret(entry.Key), place), depth);
                break;
            case Metadata entries:
                foreach (var entry in entries)
                {
                    Visit(entry, place, depth);
                }

                break;
            case IDictionary { Count: > 0 } map:
                for (var entry = map.GetEnumerator(); _values <= MaxValues && entry.MoveNext(); _values++)
                {
                    Visit(entry.Value, PlaceOf(entry.Key is string key && SecretNames.IsSecret(key), place), depth);
                }

                break;
            case IList list:
                // A list of numbers has nothing to find, and reading each would box it.
                for (var i = 0; i < Math.Min(list.Count, MaxItems) && list[i] is var item and not (ValueType and IConvertible); i++)
                {
                    Visit(item, place, depth);
                }

                break;
            default:
                VisitFields(value, place, depth);
                break;
        }
    }

    private void VisitFields(object message, Place place, int depth)
    {
        foreach (var field in MessageLayout.Of(message).Fields)
        {
            Visit(field.Read(message), PlaceOf(field.IsSecret, place), depth);
        }
    }

    private readonly void VisitText(string text, Place place)
    {
        if (place == Place.Secret)
        {
            _secrets.Add(text);
        }
        else if (place == Place.InsideSecret)
        {
            _secrets.AddIfDistinctive(text);
        }
        else
        {
            _secrets.AddFrom(text.AsSpan(0, Math.Min(text.Length, LongestText)));
        }
    }

    private readonly void VisitBytes(ReadOnlySpan<byte> bytes, Place place)
    {
        bytes = bytes[..Math.Min(bytes.Length, LongestText)];
        if (place != Place.Open)
        {
            VisitText(Convert.ToBase64String(bytes), place);
            VisitText(Utf8.IsValid(bytes) ? Encoding.UTF8.GetString(bytes) : Convert.ToHexString(bytes), place);
        }
        else if (bytes.ContainsAny(InstanceSecrets.SeparatorBytes))
        {
            var letters = ArrayPool<char>.Shared.Rent(bytes.Length);
            Utf8.ToUtf16(bytes, letters, out _, out var length, replaceInvalidSequences: false);
            _secrets.AddFrom(letters.AsSpan(0, length));
            ArrayPool<char>.Shared.Return(letters);
        }
    }

    private readonly void VisitHeaders(HttpHeaders headers)
    {
        foreach (var (name, values) in headers.NonValidated)
        {
            // Nearly every request or response has these, and a search in so short a text is slow.
            if (name is not ("Date" or "Server" or "Connection" or "User-Agent" or "Accept" or "Accept-Encoding" or "Transfer-Encoding")
                && SecretNames.MayOccurIn(name) && SecretNames.IsSecret(name))
            {
                foreach (var value in values)
                {
                    _secrets.Add(value);
                }
            }
        }
    }

    // A stream is left alone, since reading it would take it from the server.
    private void VisitBody(HttpContent? body, bool isBuffered, int depth)
    {
        if (body is null)
        {
            return;
        }

        var isSecret = !isBuffered && body.Headers.ContentDisposition?.Name is { } name && SecretNames.IsSecret(name);
        var place = PlaceOf(isSecret, Place.Open);
        if (body is JsonContent json)
        {
            Visit(json.Value, place, depth);
        }
        else if (body is MultipartContent parts)
        {
            foreach (var part in parts)
            {
                VisitBody(part, isBuffered, depth);
            }
        }
        else if ((isBuffered || body is ByteArrayContent or ReadOnlyMemoryContent) && body.Headers.ContentLength is > 0 and <= LongestText)
        {
            VisitBytes(HttpBody.Peek(body), place);
        }
    }
}
