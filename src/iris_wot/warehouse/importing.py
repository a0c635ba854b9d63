"""The whole life of an import: study the data, draft a catalog, and load it as any other."""

import codecs
import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NoReturn

from iris_wot.accounts import OWNER_NAME
from iris_wot.errors import Invalid
from iris_wot.warehouse import registry, sharing
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.drafting.compose import Composer
from iris_wot.warehouse.drafting.interview import Blocked, Interview, listed
from iris_wot.warehouse.drafting.named_dates import named_dates
from iris_wot.warehouse.drafting.table import Study, study
from iris_wot.warehouse.drafting.timeline import Timeline
from iris_wot.warehouse.files.grids import Doubt
from iris_wot.warehouse.files.sheets import open_grids
from iris_wot.warehouse.files.tables import Batch, read_grids
from iris_wot.warehouse.layout import DEMO, fact_table
from iris_wot.warehouse.loading.checks import CATALOG_NAME, parse_catalog
from iris_wot.warehouse.loading.load import load
from iris_wot.warehouse.loading.served import Sample, find_table
from iris_wot.warehouse.order import ImportRequest
from iris_wot.warehouse.people import People
from iris_wot.warehouse.registry import Dating, Entry

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

Progress = Callable[[str, float], Any]

_MARKS = {"point": ".", "comma": ","}
#: The share of the work that is done when the study ends, and when the rows are staged.
_STUDIED, _STAGED = 0.35, 0.9


def bring(
    order: ImportRequest,
    client: "Client",
    writing: Callable[[], AbstractContextManager["Client"]],
    progress: Progress,
    people: Callable[[str, str], People],
) -> dict[str, Any]:
    _check_name(order, client)
    interview = Interview(order.answers)
    result: dict[str, Any] = {"name": order.name, "rows": 0, "examples": [], "loaded": False}
    replace, origin = interview.answer("replace", ("yes", "no")) == "yes", _origin(order)
    try:
        text, studies = _draft(order, client, interview, progress)
        catalog = parse_catalog(text, "The drafted catalog")
        content = {
            name: _watched(read_grids(catalog.tables[name], each.grids), each.rows, progress)
            for name, each in studies.items()
        }
        progress("loading", _STUDIED)
        with writing():
            _check_name(order, client)  # someone may have taken it meanwhile
            history = registry.active(client, order.name).get(order.name)
            earlier = registry.read(client, order.name, history.versions[-1]) if history else None

            def approve(built: Mapping[str, str]) -> None:
                # The same file, read with other answers, loses nothing.
                if earlier and not replace and not (origin and origin == earlier.origin):
                    _keep_dates(client, earlier, catalog, built, interview)
                    # A ClickHouse table that is drafted again keeps its own rows.
                    if order.path or catalog.source != earlier.catalog.source:
                        _keep_undated(earlier, catalog, [each.timeline for each in studies.values()], interview)

            report = load(
                client,
                catalog,
                content,
                text=text,
                importer=order.importer,
                origin=origin,
                dating=_joined([each.timeline.dating for each in studies.values()]),
                approve=approve,
            )
            entry = registry.read(client, order.name, report["version"])
            _settle_access(client, earlier, entry, people(order.name, entry.version), interview)
    except Blocked:
        pass
    except Doubt as doubt:
        labels = {name: doubt.choices[mark] for name, mark in _MARKS.items() if mark in doubt.choices}
        if doubt.key == "dates":
            raise
        interview.questions.clear()
        interview.ask(doubt.key, f"{doubt.cause} Which is it?" if labels else doubt.cause, labels or doubt.choices)
    except Invalid as error:
        raise Invalid(_for_import(str(error))) from error
    else:
        rows = {catalog.facts[name].table: fact["rows"] for name, fact in report["facts"].items()}
        result |= {"rows": sum(rows.values()), "examples": list(catalog.examples), "loaded": True}
    return result | {"assumptions": interview.assumptions, "questions": interview.questions}


def _origin(order: ImportRequest) -> str:
    if order.path is None or not order.path.is_file():
        return ""
    with order.path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(order.filename.encode(errors="replace"))).hexdigest()


def _keep_dates(
    client: "Client", earlier: Entry, catalog: Catalog, built: Mapping[str, str], interview: Interview
) -> None:
    """Each earlier fact is held against the new facts of its table or, if that has another name, against them all."""
    lost: set[str] = set()
    for name, fact in earlier.catalog.facts.items():
        heirs = [table for new, table in built.items() if catalog.facts[new].table == fact.table] or built.values()
        kept = " UNION ALL ".join(f"SELECT DISTINCT _day FROM {table}" for table in heirs)
        sql = f"SELECT DISTINCT _day FROM {fact_table(earlier.version, name)} WHERE _day NOT IN ({kept})"
        lost.update(str(day) for (day,) in client.query(sql).result_rows)
    if days := sorted(lost):
        shown = ", ".join(days if len(days) <= 12 else [*days[:6], "…", *days[-6:]])
        count = f"{len(days):,} dates" if days[1:] else "a date"
        _ask_to_replace(f"{catalog.name} has rows at {count} that the new data lacks: {shown}.", interview)


def _keep_undated(earlier: Entry, catalog: Catalog, timelines: Sequence[Timeline], interview: Interview) -> None:
    """Two months' files can have the same days in their rows: today's, or those on which the loans were granted."""
    name, dating = earlier.catalog.name, earlier.dating or _dating_in_draft(earlier)
    before, now = ((each.as_of, [table.file for table in each.tables.values()]) for each in (earlier.catalog, catalog))
    if dating.assumed and before != now:  # the same file's name on the same day is a correction
        _ask_to_replace(f"{name} has rows that nothing dated, so the new data may be of another date.", interview)
    given = {day for each in timelines for day in (*each.dating.stated, *each.snapshots())}
    if lacking := [day for day in dating.stated if day not in given]:
        _ask_to_replace(f"{name} has rows from a file dated {listed(lacking)}, and the new data is not.", interview)


def _dating_in_draft(entry: Entry) -> Dating:
    """For an import that was stored with none. Its draft has the file's name, and notes what was assumed."""
    names = " ; ".join(table.file or "" for table in entry.catalog.tables.values())
    return Dating(assumed=", which is today." in entry.text, stated=tuple(named_dates(names)))


def _joined(datings: Sequence[Dating]) -> Dating:
    stated = {day for each in datings for day in each.stated}
    return Dating(assumed=any(each.assumed for each in datings), stated=tuple(sorted(stated)))


def _ask_to_replace(why: str, interview: Interview) -> NoReturn:
    interview.subject = ""
    interview.block(
        "replace",
        f"{why} An import replaces the whole catalog, so those rows would be lost. Replace it? "
        "To keep them, import under another name.",
        {"yes": "Yes: replace it, and drop those rows"},
    )


def _settle_access(client: "Client", earlier: Entry | None, entry: Entry, people: People, interview: Interview) -> None:
    """An upload's new version is registered private, so a crash here leaves nothing open that was not settled."""
    settled, name = earlier and earlier.sharing, entry.catalog.name
    interview.subject = ""
    if not entry.is_upload:
        names = people.showing(settled.shown if settled else ()).names
        hidden = f" These name people or customers, and are shown to nobody: {listed(sorted(names))}."
        hidden += f" If one does not: iris catalog share {name} --show COLUMN." * bool(names - people.certain)
        interview.assume("Every user can ask about it, within their own scope." + hidden * bool(names))
        if settled:
            sharing.share(client, entry, people, settled)
        small = f"no group of fewer than {settled.min_cell}" if settled and settled.min_cell > 1 else "every group"
        interview.assume(f"Other users get {small}. To set the smallest: iris catalog share {name} --min-cell N.")
    elif earlier and settled and sharing.has_same_columns(earlier.catalog, entry.catalog):
        sharing.share(client, entry, people, settled)
        interview.assume(f"It stays shared, with no names shown and no group of fewer than {settled.min_cell}.")
    else:
        why = "Its columns have changed, so it is no longer shared. " if settled else ""
        interview.assume(f"{why}Only you can ask about it until you share it: iris catalog share {name}.")


def _check_name(order: ImportRequest, client: "Client") -> None:
    if not CATALOG_NAME.fullmatch(order.name):
        raise Invalid(f"{order.name[:80]!r} cannot name a catalog. Use up to 64 letters, digits, - and _.")
    importers = {DEMO: None} | {name: history.importer for name, history in registry.active(client).items()}
    for name, importer in importers.items():
        if name.casefold() == order.name.casefold() and (name, importer) != (order.name, order.importer):
            raise Invalid(
                f"The name {name} is taken, and an import replaces only your own earlier import. Choose another name."
            )
    own = sum(importer == order.importer for name, importer in importers.items() if name != order.name)
    if order.quota is not None and own >= order.quota:
        raise Invalid(f"You are at the limit of {order.quota} imported catalogs. Remove one, or reuse its name.")


def _draft(
    order: ImportRequest, client: "Client", interview: Interview, progress: Progress
) -> tuple[str, dict[str, Study]]:
    def studied(done: float) -> None:
        progress("reading", done * _STUDIED)

    what = order.filename or ", ".join(order.tables)
    composer = Composer(order.name, f"{what}, imported by {order.importer}", interview)
    options = {
        "encoding": _encoding(interview),
        "decimal": _MARKS.get(interview.answer("decimal", _MARKS) or ""),
        "missing": [marker] if (marker := interview.answer("missing")) else None,
    }
    studies, private = {}, order.importer != OWNER_NAME
    if order.path:
        called = PurePath(order.filename).name.partition(".")[0] or order.name
        grids = open_grids(order.path, order.filename, options["encoding"])  # type: ignore[arg-type]
        found = study(grids, order.filename, interview, studied, private=private)
        place = {"file": order.filename, "sheet": [grid.sheet for grid in found.grids if grid.sheet], **options}
        studies[composer.add(called, {k: v for k, v in place.items() if v}, found, qualified=False)] = found
    for table in dict.fromkeys(order.tables):
        served = find_table(client, table)
        called, several = served.name.partition(".")[2], len(set(order.tables)) > 1
        interview.subject = f"{served.name}: " if several else ""
        found = study([Sample(client, served)], "", interview, studied, private=private)
        for sentence in served.left_out():
            interview.assume(sentence)
        composer.add(called, {"clickhouse": served.name}, found, qualified=several)
    interview.close()
    return composer.text(), studies


def _encoding(interview: Interview) -> str | None:
    if (name := interview.answer("encoding")) is not None:
        try:
            "".encode(codecs.lookup(name).name)
        except (LookupError, ValueError):
            raise Invalid(f"{name[:40]!r} is no encoding. Use a name such as utf-8 or cp1252.") from None
    return name


def _watched(batches: Iterable[Batch], rows: int, progress: Progress) -> Iterator[Batch]:
    done = 0
    for batch in batches:
        yield batch
        done += len(batch.lines)
        progress("loading", _STUDIED + (_STAGED - _STUDIED) * min(done / rows, 1))
    progress("building", _STAGED)


def _for_import(message: str) -> str:
    """The loader's advice is for someone who has a catalog to edit."""
    for advice, answer in {
        "list it in the table's `missing`": "answer missing=TEXT. To leave the column out: role.COLUMN=skip",
        ", or set the column's `format`": ", or answer date=COLUMN for another column",
        "declare it as text": "answer role.COLUMN=identifier",
        "set `encoding` to utf-16-le": "answer encoding=utf-16-le",
        "needs one.": "needs one. Fill it in, or answer date=COLUMN or date=none.",
        ", the catalog's `as_of`. Move `as_of` to": ". Answer as_of=YYYY-MM-DD with",
    }.items():
        message = message.replace(advice, answer)
    return message
