"""What a model is shown of the data: the real rows and the standard figures, in a size that does not grow."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL
from iris_wot.reports.citations import CITATION
from iris_wot.reports.claims.notation import as_an_author_writes
from iris_wot.reports.composing import Text
from iris_wot.reports.content import joined
from iris_wot.reports.draft import Submission
from iris_wot.reports.exhibits import cautions
from iris_wot.reports.figures import style
from iris_wot.reports.formats import EXACT
from iris_wot.reports.grades import worst_first
from iris_wot.reports.material import Material
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.record_words import record_filter
from iris_wot.wot.agent.frames import quote, sample

#: The first and the last rows of a long result.
HEAD, TAIL = 50, 10
#: The most characters that a list of rows, figures or findings may take.
ROWS_ROOM, FIGURES_ROOM, FINDINGS_ROOM, DRAFT_ROOM = 16_000, 32_000, 16_000, 48_000
#: The most codes of one part that are explained.
MAX_CODES = 60

_MOVEMENTS = {
    "migration": "A row is the records that were in `from` at the opening date and in `to` at the closing one, and its "
    "rate is over its `from` row. No subtotal or total is a closing stock. Lead with the moves for the worse: the "
    "`value` of a row, with the `value` of its rate, makes one sentence.",
    "roll_forward": "The lines are signed, and lead from `opening` to `closing`; only those two are stocks. Lead with "
    "the `gap` of closing against opening and their `value`s, then the largest lines, as the draft does.",
    "curve": "`age` is in months since origination. Compare vintages only at one age: a `rank` with `along` set to the "
    "vintage, whose `of` names the vintage and the age.",
}


def data(material: Material) -> Iterator[str]:
    yield f"Write in {'French' if material.language == 'fr' else 'English'}. The currency is {material.currency}."
    defined: list[list[dict[str, Any]]] = []
    for part in material.parts:
        lines = [f"Part {part.part}. Claims about it say `part: {part.part}`."] * (len(material.parts) > 1)
        lines.append(f"The query: {sample(about(part))}")
        own = metrics(part)
        lines.append(f"Its metrics: {f'as in part {defined.index(own)}' if own in defined else sample(own)}")
        defined.append(own)
        yield "\n".join([*lines, _rows(part, len(material.parts))])


def plain(number: Decimal | None) -> str | None:
    """With no exponent and no trailing zeros."""
    return None if number is None else f"{number.normalize(EXACT):f}" if number else "0"


def row_of(answer: Answer, row: Mapping[str, str | int | None]) -> list[str | int | None]:
    cells = ((name, row.get(name)) for name in answer.result.columns)
    return [plain(Decimal(v)) if name in answer.summary.metrics and isinstance(v, str) else v for name, v in cells]


def codes(catalog: Catalog, groups: Iterable[tuple[str, str]]) -> dict[str, dict[str, str]]:
    """By dimension, the first alias of each value that is no word, such as the status `D`."""
    found: dict[str, dict[str, str]] = {}
    coded = [
        (name, key, aliases[0])
        for name, key in dict.fromkeys(groups)
        if name in catalog.dimensions and (len(key) <= 2 or not any(map(str.islower, key)))
        if (aliases := catalog.dimensions[name].aliases.get(key))
    ]
    for name, key, alias in coded[:MAX_CODES]:
        found.setdefault(name, {})[key] = alias
    return found


def about(answer: Answer) -> dict[str, Any]:
    """What its rows are of. A part of an explanation has no reading, so its filters alone tell it from the whole."""
    query, summary, names = answer.query, answer.summary, answer.names
    groups = [(each.dimension, value) for each in query.filters for value in each.values]
    groups += [pair for group in answer.cells.shown(summary.dimensions) for pair in group.keys.items()]
    told = {
        "reading": query.reading,
        "filters": [{"excluding" if each.exclude else "only": {each.dimension: each.values}} for each in query.filters],
        "assumptions": query.assumptions,
        "window": summary.current.period.label,
        "prior_window": summary.prior and summary.prior.period.label,
        "dimensions": {name: names.dimension(name) for name in summary.dimensions},
        "codes": codes(answer.catalog, groups),
        "groups_before_any_top_n_or_threshold": len(summary.current.groups) + summary.suppressed * summary.shortlisted,
        "cautions": cautions(names),
        "only_records": [record_filter(each, answer.catalog, query.language) for each in query.where],
        "opening_date": summary.current.opening and str(summary.current.opening),
        "restricted": summary.restricted,
        "how_to_read": _how_to_read(answer),
    }
    optional = ("reading", "filters", "codes", "only_records", "opening_date", "restricted", "how_to_read")
    return {name: value for name, value in told.items() if value or name not in optional}


def _how_to_read(answer: Answer) -> list[str]:
    """What the rows of an analysis do not say of themselves."""
    catalog, summary = answer.catalog, answer.summary
    told = [_MOVEMENTS[kind] for name in summary.metrics for kind in sorted(shapes.made_from(catalog, name))]
    for name in summary.metrics:
        if not answer.cells.tells(name, TOTAL):
            told.append(f"The total of {name} says nothing here. Do not state it.")
        elif catalog.metrics[name].kind == "derived":
            told.append(f"The groups of {name} can be neither added nor averaged.")
    for name in summary.dimensions:
        if worst := worst_first(answer, name)[:MAX_CODES]:
            told.append(f"{name} grades risk, and its best value is no news. Lead with the worst: {quote(worst)}.")
    return list(dict.fromkeys(told))


def metrics(answer: Answer) -> list[dict[str, Any]]:
    query, summary = answer.query, answer.summary
    return [
        {
            "name": name,
            "label": answer.names.metric(name).bare,
            "definition": metric.description.to(query.language),
            "asked_for": name in query.metrics,
            "stock": summary.catalog.is_stock(name),
            "groups_add_up": metric.additive,
            "worse_when": metric.worse,
        }
        for name in summary.metrics
        for metric in [summary.catalog.metrics[name]]
    ]


def figures(material: Material) -> str:
    """Parts that cut one whole share their totals, which are listed once."""
    listed: dict[tuple[str, Decimal], str] = {}
    for each in material.figures.by_id.values():
        label = each.label + f", in part {each.part}" * (len(material.parts) > 1)
        # A multiple may breach its limit by less than its usual digits show.
        written = material.formats.short(each.value, style(each), extra=int(each.unit == "times"))
        line = quote([each.id, written, label])
        listed.setdefault((each.label, each.value), line)
    lead = "Figures that your own words may cite, as [id, as written, what it is]:"
    return "\n".join([lead, *within(listed.values(), FIGURES_ROOM)])


def draft(submission: Submission, worded: Text) -> str:
    given = as_an_author_writes(submission.model_dump(mode="json", exclude_defaults=True, exclude={"title"}))
    reads = {place: joined(sentences) for place, sentences in worded.places.items() if sentences}
    return f"A plain draft by the rules: {sample(given, DRAFT_ROOM)}\n\nCode words it so: {sample(reads, DRAFT_ROOM)}"


def sent_back(words: Mapping[str, Any], findings: Iterable[Mapping[str, Any]], renamed: Mapping[str, str]) -> str:
    def current(text: str) -> str:
        return CITATION.sub(lambda match: f"[{renamed.get(match[1], match[1])}]", text)

    blockers_first = sorted(findings, key=lambda finding: finding.get("severity") != "blocker")
    lines = within((current(sample(dict(finding), 2_000)) for finding in blockers_first), FINDINGS_ROOM)
    return "\n\n".join(
        [
            f"The report that was sent back: {current(sample(dict(words), 24_000))}",
            "Its findings, each with its fix:\n" + ("\n".join(lines) or "None."),
        ]
    )


def _rows(answer: Answer, parts: int) -> str:
    result = answer.result

    def lines(rows: Iterable[Mapping[str, Any]]) -> Iterable[str]:
        return (quote(row_of(answer, row)) for row in rows)

    head = within(lines(result.rows[: max(TAIL, HEAD // parts)]), ROWS_ROOM // parts)
    tail = within(lines(reversed(result.rows[len(head) :][-TAIL:])), ROWS_ROOM // parts // 4)[::-1]
    count, hidden = len(result.rows), len(result.rows) - len(head) - len(tail)
    extent = (
        f"A sample of the {count:,} rows: the first {len(head)} and the last {len(tail)}. The figures use every row; "
        "never add up this sample"
        if hidden
        else f"All {count} rows"
    )
    paging = "; bag_read data_result.rows pages through them" * (parts == 1)
    gap = [f"… {hidden:,} rows not shown{paging} …"] if hidden else []
    return "\n".join([f"{extent}. Columns: {quote(result.columns)}", *head, *gap, *tail])


def within(lines: Iterable[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            break
        kept.append(line)
    return kept
