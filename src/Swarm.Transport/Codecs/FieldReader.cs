namespace Swarm.Transport.Codecs;

/// <summary>Walks the fields of a protobuf message without copying any.</summary>
internal ref struct FieldReader(ReadOnlyMemory<byte> message)
{
    private readonly ReadOnlySpan<byte> _bytes = message.Span;
    private int _position;

    public long Tag { get; private set; }

    /// <summary>The value of a varint field.</summary>
    public long Number { get; private set; }

    /// <summary>The value of any other field.</summary>
    public ReadOnlyMemory<byte> Bytes { get; private set; }

    /// <exception cref="InvalidDataException">The bytes are no protobuf message.</exception>
    public bool MoveNext()
    {
        if (_position == _bytes.Length)
        {
            return false;
        }

        Tag = ReadVarint();
        switch (Tag is >= 8 and <= uint.MaxValue ? Tag & 7 : -1)
        {
            case EnvelopeField.Varint:
                Number = ReadVarint();
                break;
            case EnvelopeField.Delimited:
                ReadBytes(ReadVarint());
                break;
            case EnvelopeField.Fixed64:
                ReadBytes(sizeof(long));
                break;
            case EnvelopeField.Fixed32:
                ReadBytes(sizeof(int));
                break;
            default:
                throw new InvalidDataException("it is not a protobuf envelope");
        }

        return true;
    }

    private void ReadBytes(long length)
    {
        if ((ulong)length > (ulong)(_bytes.Length - _position))
        {
            throw new InvalidDataException("it ends in the middle of a field");
        }

        Bytes = message.Slice(_position, (int)length);
        _position += (int)length;
    }

    private long ReadVarint()
    {
        long value = 0;
        for (var shift = 0; shift < 64 && _position < _bytes.Length; shift += 7)
        {
            var next = _bytes[_position++];
            value |= (long)(next & 0x7F) << shift;
            if (next < 0x80)
            {
                return value;
            }
        }

        throw new InvalidDataException("a number in it has no end");
    }
}
