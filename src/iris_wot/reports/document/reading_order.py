"""What a document says, in the order of reading. The check of a rendered file holds the file against this."""

from collections.abc import Iterable, Iterator

from iris_wot.reports.document import blocks as b
from iris_wot.reports.document.values import Line


def lines(document: b.Document) -> Iterator[Line]:
    """All but the inside of a chart, whose marks have no order, and of a picture."""
    if head := document.masthead:
        yield head.owner, *document.badges, head.edition
    for block in b.walk(document.blocks):
        yield from _own(block)


def _own(block: b.Block) -> Iterable[Line]:
    match block:
        case b.Heading():
            return block.kicker, block.line, block.suffix, (block.byline,)
        case b.Prose():
            return (line for each in block.passages for line in ((each.byline,), *each.paragraphs))
        case b.Paragraph():
            return (block.line,)
        case b.Caution():
            return (block.lines,)
        case b.Terms():
            return ((term, *told) for term, told in block.pairs)
        case b.KeyFigures():
            return ((*t.name, *t.number.line, *t.detail, *(t.change.line if t.change else ())) for t in block.tiles)
        case b.Table():
            return _table(block)
        case b.Chart():
            return (block.caption,), *((key.name, *key.value) for key in block.legend), block.notes
        case b.Tree():
            rows = ((row.name, row.weight, row.label, *row.value.line, *row.remark.line) for row in block.branches)
            return (block.caption, block.root, *block.head), *rows, block.notes
        case b.Listing():
            return ((block.summary, *block.texts),)
        case b.Contents():
            return ((name,) for _, name in block.entries)
        case b.Section() | b.Items() | b.Picture():
            return ()


def _table(table: b.Table) -> Iterator[Line]:
    yield table.caption, *(column.name for column in table.head)
    for row in (*table.rows, *[None] * (not table.rows), *filter(None, [table.total])):
        entries = [entry for _, entry in table.printed(row)] if row else [b.Entry((table.empty,))]
        yield tuple(piece for entry in entries for piece in (*entry.line, entry.note))
    yield table.notes
