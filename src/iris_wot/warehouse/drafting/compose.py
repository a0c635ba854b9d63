"""From studied tables to the catalog's text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from iris_wot.accounts import OWNER_NAME
from iris_wot.warehouse.catalog import Reference, Text, write_catalog
from iris_wot.warehouse.drafting import budgets
from iris_wot.warehouse.drafting.amounts import read_amounts
from iris_wot.warehouse.drafting.books import Book, Seen
from iris_wot.warehouse.drafting.declaring import declared
from iris_wot.warehouse.drafting.dimensions import add_columns, add_dimensions, short_names
from iris_wot.warehouse.drafting.draft import Draft, Entry, as_written
from iris_wot.warehouse.drafting.examples import examples, overview
from iris_wot.warehouse.drafting.exchange import Exchange, catalog_currency, currency_column, read_exchange
from iris_wot.warehouse.drafting.interview import Interview
from iris_wot.warehouse.drafting.joining import make_books, matched
from iris_wot.warehouse.drafting.lending import Lending
from iris_wot.warehouse.drafting.lent import add_lending
from iris_wot.warehouse.drafting.links import Link, find_links, rates_among
from iris_wot.warehouse.drafting.measures import Measures
from iris_wot.warehouse.drafting.merging import as_one_book
from iris_wot.warehouse.drafting.risk import Risk
from iris_wot.warehouse.drafting.studied import Imported, StudiedTable

#: A report's sources name no more files, and no more reconciliations, than this.
_MAX_NAMED = 4


@dataclass(frozen=True)
class Composed:
    text: str
    links: list[Link]
    waiting: list[str]
    """The keys of the open questions that are about how a file is read."""


def compose(name: str, importer: str, imported: Imported, lending: Lending, interview: Interview) -> Composed:
    interview.subject, interview.about, told = "", "", len(interview.assumptions)
    rates = rates_among(imported.tables)
    studied = [as_one_book(table) for table in imported.tables if table is not rates]
    for table in imported.tables:
        if table.row == "record" and table.days[1:]:
            interview.assume(f"The files of {table.name} are added up as one book at {table.days[-1]}, as you said.")
    links = find_links(studied, interview)
    tables = matched(studied, links)
    draft = Draft(lending, interview, several=len(imported.tables) > 1)
    books = make_books(tables, links, draft)
    interview.hear(imported.answers)
    currency = catalog_currency(studied, rates, interview)
    as_of = max(book.table.days[-1] for book in books if not book.is_budget)
    short, exchanges, done = short_names(books), {}, list[tuple[Measures, dict[Seen, Entry]]]()
    for book in books:
        interview.hear(book.table.answers, book.table.headings)
        interview.subject = f"{book.table.name}: " * (len(books) > 1)
        exchanges[book.table.name] = read_exchange(book, rates, currency, draft)
        done.append(_write(book, short, currency, exchanges[book.table.name], as_of, [each for each, _ in done], draft))
    interview.subject = ""
    written = {name: _table(table, links, exchanges.get(name, Exchange()), currency) for name, table in tables.items()}
    if rates and (money := currency_column(rates)):
        written[rates.name] = declared(rates, (money.name, *rates.clock * rates.is_dated), {}, "", currency)
    files = [file.name for file in imported.files]
    named = ", ".join(files[:_MAX_NAMED]) + (f" and {len(files) - _MAX_NAMED} more" if files[_MAX_NAMED:] else "")
    document = {
        "format": 1,
        "name": name,
        "title": name.replace("_", " "),
        "source": f"{named}, imported by {importer}",
        "currency": currency,
        "as_of": as_of,
        "tables": written,
        "facts": draft.facts,
        "dimensions": draft.section("dimensions"),
        "columns": draft.section("columns"),
        "metrics": draft.section("metrics"),
        **overview(done[0][0]),
        # The owner may see the names in a file of their own, as an uploader does.
        "records": [importer] * (importer == OWNER_NAME and any(file.digest for file in imported.files)),
        "examples": examples(*done[0]),
        "open_questions": draft.open_questions(),
        "reconciled": list(map(as_written, _reconciled(imported))),
    }
    firsts = (note for table in imported.tables for note in table.files[0].notes)
    notes = [
        "Drafted by IRIS. Edit it, then run `iris load` on it. It assumed:",
        *firsts,
        *interview.assumptions[told:],
    ]
    shown = ("".join(c if c.isprintable() else " " for c in note) for note in notes)
    text = write_catalog({key: value for key, value in document.items() if value or key == "dimensions"})
    waiting = [key for key in draft.open_questions() if draft.questions[key].of_data]
    return Composed("".join(f"# {note}\n" for note in shown) + text, links, waiting)


def _write(
    book: Book,
    short: dict[str, str],
    currency: str,
    exchange: Exchange,
    as_of: date,
    earlier: Sequence[Measures],
    draft: Draft,
) -> tuple[Measures, dict[Seen, Entry]]:
    table, rows = book.table, {}
    dimensions, columns = add_dimensions(book, short, draft), add_columns(book, draft)
    if book.is_budget and table.days[-1] > as_of:
        rows["so far"] = f"{table.day} <= DATE '{as_of}'"
        draft.interview.assume(f"Its rows after {as_of} wait until the data reaches their dates.")
    measures = Measures(read_amounts(book, currency, exchange, dimensions, draft), draft, rows)
    if book.is_budget:
        actuals = budgets.actuals_of(measures, earlier)
        measures.add_sums(budgets.kinds_of(actuals, draft))
        measures.add_averages(dimensions)
    else:
        measures.add_sums()
        measures.add_counts()
        measures.add_averages(dimensions)
        add_lending(measures, columns)
        Risk(measures, dimensions).add()
        budgets.add_scenarios(measures)
        actuals = budgets.actuals_of(measures, [measures])
    budgets.link_budgets(measures, actuals)
    return measures, dimensions


def _table(table: StudiedTable, links: Sequence[Link], exchange: Exchange, currency: str) -> Mapping[str, Any]:
    key: tuple[str, ...] = ()
    if joined := next((link for link in links if link.target == table.name), None):
        key = (joined.key, *table.clock * joined.dated)
    elif table.own and table.keyed and (table.row != "event" or len(table.files) == 1):
        key = (*table.clock * (table.row != "event"), table.own)
    references = {
        link.target: Reference(table=link.target, by=(link.by, *table.clock * link.dated))
        for link in links
        if link.source == table.name
    }
    return declared(table, key, references | exchange.reference, exchange.kept, currency)


def _reconciled(imported: Imported) -> list[Text]:
    """The latest."""
    found = [(file.name, text) for file in imported.files for text in file.reconciled]
    if len(imported.files) == 1:
        return [text for _, text in found]
    return [Text(en=f"{name}: {text.en}", fr=f"{name} : {text.to('fr')}") for name, text in found[-_MAX_NAMED:]]
