using System.Buffers;

namespace Swarm.Core.Blackboard;

/// <summary>
/// A feed's rows. They are packed as UTF-8, a few dozen to a page, which takes about as much memory as the file; an array for each row
/// would take several times that. Each draw makes an object of its own.
/// </summary>
/// <param name="name">The file's path from the folder that it was found from: the same however it was spelled, and on every agent.</param>
/// <param name="binder">Makes objects of rows.</param>
internal sealed class FeedRows(string name, RowBinder binder)
{
    private const int RowsPerPage = 64;

    private readonly List<byte[]> _pages = [];
    private BinaryWriter? _page;
    private int _lastLine;

    public string Name => name;

    public int Count { get; private set; }

    public void Add(int line, List<Cell> cells)
    {
        var page = _page ??= new BinaryWriter(new MemoryStream());
        page.Write7BitEncodedInt(line - _lastLine);
        page.Write7BitEncodedInt(cells.Count);
        foreach (var cell in cells)
        {
            binder.Columns[cell.Column].Learn(cell);
            page.Write7BitEncodedInt((cell.Column * 2) + (cell.IsJson ? 1 : 0));
            page.Write(cell.Text);
        }

        _lastLine = line;
        if (++Count % RowsPerPage == 0)
        {
            ClosePage();
        }
    }

    /// <summary>Checks every row. That waits for the last one, since it may be the first to show how a column writes its dates.</summary>
    public void Complete()
    {
        ClosePage();
        _page = null;
        List<Cell> cells = [];
        var json = new ArrayBufferWriter<byte>();
        var line = 0;
        foreach (var bytes in _pages)
        {
            using var page = Open(bytes);
            while (page.BaseStream.Position < bytes.Length)
            {
                line += ReadRow(page, cells);
                binder.Bind(line, cells, json);
            }
        }
    }

    public T Get<T>(int row)
    {
        using var page = Open(_pages[row / RowsPerPage]);
        for (var skipped = 0; skipped < row % RowsPerPage; skipped++)
        {
            ReadRow(page, cells: null);
        }

        List<Cell> cells = [];
        ReadRow(page, cells);
        return (T)binder.Bind(line: 0, cells, new ArrayBufferWriter<byte>());
    }

    private static BinaryReader Open(byte[] page) => new(new MemoryStream(page));

    /// <returns>How many lines after the row before it the row began.</returns>
    private static int ReadRow(BinaryReader page, List<Cell>? cells)
    {
        cells?.Clear();
        var lines = page.Read7BitEncodedInt();
        for (var left = page.Read7BitEncodedInt(); left > 0; left--)
        {
            var (column, isJson) = Math.DivRem(page.Read7BitEncodedInt(), 2);
            if (cells is null)
            {
                page.BaseStream.Seek(page.Read7BitEncodedInt(), SeekOrigin.Current);
            }
            else
            {
                cells.Add(new Cell(column, page.ReadString(), isJson == 1));
            }
        }

        return lines;
    }

    private void ClosePage()
    {
        if (_page?.BaseStream is MemoryStream { Length: > 0 } page)
        {
            _pages.Add(page.ToArray());
            page.SetLength(0);
        }
    }
}
