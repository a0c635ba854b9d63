"""The books that an import's tables make, once each has the columns of those that it joins."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from iris_wot.warehouse.drafting.books import Book, Seen
from iris_wot.warehouse.drafting.declaring import spelt_alike
from iris_wot.warehouse.drafting.draft import Draft
from iris_wot.warehouse.drafting.links import Link, is_budget
from iris_wot.warehouse.drafting.studied import CURRENCY, SUMMED, StudiedTable
from iris_wot.warehouse.drafting.words import label, slug


def matched(tables: Sequence[StudiedTable], links: Sequence[Link]) -> dict[str, StudiedTable]:
    """With one type and one spelling for the columns that join them, and for the groups that they share."""
    found = {table.name: table for table in tables}
    pairs = [(link.source, link.by, link.target, link.key) for link in links]
    for place, table in enumerate(tables):
        for other in tables[:place]:
            shared = {c.name for c in table.of("dimension")} & {c.name for c in other.of("dimension")}
            pairs += [(other.name, name, table.name, name) for name in sorted(shared)]
    for source, by, target, key in pairs:
        own = found[source].columns[by]
        if "text" in (own.type, found[target].columns[key].type):
            found[source] = spelt_alike(found[source], by, ())
            found[target] = spelt_alike(found[target], key, own.values or ())
    return found


def make_books(tables: Mapping[str, StudiedTable], links: Sequence[Link], draft: Draft) -> list[Book]:
    """The main one first, and budgets last. A table that only describes another's rows makes none."""
    own = {name: list(_own(table, draft)) for name, table in tables.items()}
    planned = not all(map(is_budget, tables.values()))
    books = []
    for name, table in tables.items():
        joined = [link for link in links if link.target == name]
        summed = any(table.of(*SUMMED))
        if not joined or (summed and not any(link.one_to_one for link in joined)):
            seen = list(own[name])
            for each in _joined(name, tables, own, links):
                seen.append(_unlike(each, seen))
            books.append(Book(table, seen, is_budget=planned and is_budget(table)))
    books.sort(key=lambda book: (book.is_budget, not book.is_lending, book.table.own is None))
    served = not books[0].table.files[0].digest
    for book in books[not served :] if len(books) > 1 else ():
        book.qualifier = _qualifier(book, books, served)
        if book.is_budget:
            book.seen = list(map(_as_planned, book.seen))
    return books


def _qualifier(book: Book, books: Sequence[Book], served: bool) -> str:
    """None for a budget whose own headings tell it from the actual."""
    if not book.is_budget:
        return label(book.table.name)
    others = {each.name for other in books if other is not book for each in other.of(*SUMMED)}
    telling = all(each.says("budget") and each.name not in others for each in book.of(*SUMMED))
    return "" if telling and not served else "budget"


def _as_planned(each: Seen) -> Seen:
    """A budget's balance is not the balance."""
    return replace(each, column=each.column.model_copy(update={"meaning": ""})) if each.column.role in SUMMED else each


def _own(table: StudiedTable, draft: Draft) -> Iterator[Seen]:
    draft.interview.hear(table.answers, table.headings)
    timed = table.doubts_about_time
    keys = {
        key: draft.doubt(table.name, key, doubt.text, doubt.choices, "over_time" if key in timed else doubt.when)
        for key, doubt in table.doubts.items()
    }
    for name, column in table.columns.items():
        called = draft.interview.answer(f"name.{name}") or ""
        if column.role == "skip":
            continue
        doubts = tuple(keys[key] for key, doubt in table.doubts.items() if name in doubt.columns)
        without = [file for file in table.files if name not in file.declared.columns and column.meaning != CURRENCY]
        lacking = frozenset(day for file in without for day in file.kept_days)
        yield Seen(column, called=" ".join(called.split())[:80], doubts=doubts, lacking=lacking)


def _joined(
    name: str, tables: Mapping[str, StudiedTable], own: Mapping[str, list[Seen]], links: Sequence[Link]
) -> Iterator[Seen]:
    for link in (link for link in links if link.source == name):
        source, target = tables[name], tables[link.target]
        undated = [each for each in own[target.name] if each.name not in target.clock or target.row == "event"]
        for each in (*(e for e in undated if e.name != link.key), *_joined(target.name, tables, own, links)):
            if each.column.role not in SUMMED or link.one_to_one:
                yield _through(each, link, source, target)


def _through(each: Seen, link: Link, source: StudiedTable, target: StudiedTable) -> Seen:
    """A column of the target, as the source's rows have it."""
    sparse = each.sparse or target.columns[link.key].distinct < source.columns[link.by].distinct
    each, days = replace(each, route=(target.name, *each.route), sparse=sparse), frozenset(source.days)
    if link.dated:
        return replace(each, lacking=(days - set(target.days)) | (days & each.lacking))
    if each.column.role in SUMMED and len(days) > 1 and "event" not in (source.row, target.row):
        # An amount is of one date, though what describes a loan holds at each.
        return replace(each, only_if=f"{source.day} = DATE '{target.days[0]}'", lacking=days - {target.days[0]})
    return replace(each, lacking=frozenset())


def _unlike(each: Seen, seen: Sequence[Seen]) -> Seen:
    """A joined column that is headed as one of the book's own takes its table's name."""
    if all(other.name != each.name for other in seen):
        return each
    heading = f"{label(each.route[-1])} {each.heading}"
    changed = {"name": slug(heading, {other.name for other in seen}), "heading": heading, "meaning": ""}
    return replace(each, column=each.column.model_copy(update=changed), field=each.field or each.name)
