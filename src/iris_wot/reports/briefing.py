"""What a model is shown before it writes: the real rows and the standard figures, in a size that does not grow."""

from collections.abc import Iterable, Mapping
from typing import Any

from iris_wot.reports.citations import CITATION
from iris_wot.reports.content import ReportContent
from iris_wot.reports.exhibits import cautions
from iris_wot.reports.figures import Book, Undefined, style
from iris_wot.reports.recipes import Figure, Recipe
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult
from iris_wot.wot.agent.frames import quote, sample

#: The first and the last rows of a long result.
HEAD, TAIL = 50, 10
#: The most characters that a list of rows, figures or findings may take.
ROWS_ROOM, FIGURES_ROOM, FINDINGS_ROOM = 16_000, 32_000, 16_000


def briefing(query: Query, result: DataResult, book: Book, draft: ReportContent) -> str:
    summary, names = book.cells.summary, book.names
    about = {
        "language": "French" if query.language == "fr" else "English",
        "reading": query.reading,
        "assumptions": query.assumptions,
        "currency": summary.catalog.currency,
        "window": summary.current.period.label,
        "prior_window": summary.prior and summary.prior.period.label,
        "dimensions": {name: names.dimension(name) for name in summary.dimensions},
        "groups_before_any_top_n_or_threshold": len(summary.current.groups),
        "cautions": cautions(names),
    }
    metrics = [
        {
            "name": name,
            "label": names.metric(name).bare,
            "definition": metric.description.to(query.language),
            "asked_for": name in query.metrics,
            "stock": summary.catalog.is_stock(name),
            "groups_add_up": metric.additive,
            "worse_when": metric.worse,
        }
        for name in summary.metrics
        for metric in [summary.catalog.metrics[name]]
    ]
    return "\n\n".join(
        [
            f"The query: {sample(about)}",
            f"Its metrics: {sample(metrics)}",
            _rows(result),
            "Figures that you may cite, as [id, as written, what it is]:\n"
            + "\n".join(within((figure_line(figure, book) for figure in book.figures.values()), FIGURES_ROOM)),
            f"A plain draft by the rules, in sentences that can be verified: {sample(words_of(draft))}",
        ]
    )


def figure_line(figure: Figure, book: Book) -> str:
    return quote([figure.id, book.names.formats.short(figure.value, style(figure)), figure.label])


def carry_over(earlier: ReportContent, book: Book) -> dict[str, str]:
    """Enters an earlier lap's figures, recomputed, and maps each old id to the new. The data may have changed since."""
    renamed = {}
    for figure in earlier.figures:
        try:
            renamed[figure.id] = book.add(Recipe(**{name: getattr(figure, name) for name in Recipe.model_fields})).id
        except Undefined:
            renamed[figure.id] = "withdrawn"
    return renamed


def revision(earlier: ReportContent, findings: Iterable[Mapping[str, Any]], renamed: Mapping[str, str]) -> str:
    def current(text: str) -> str:
        return CITATION.sub(lambda match: f"[{renamed.get(match[1], match[1])}]", text)

    blockers_first = sorted(findings, key=lambda finding: finding.get("severity") != "blocker")
    lines = within((current(sample(dict(finding), 2_000)) for finding in blockers_first), FINDINGS_ROOM)
    return "\n\n".join(
        [
            f"The report that was sent back: {current(sample(words_of(earlier), 24_000))}",
            "Its findings, each with its fix:\n" + ("\n".join(lines) or "None."),
        ]
    )


def words_of(content: ReportContent) -> dict[str, Any]:
    return content.model_dump(mode="json", exclude={"figures", "format", "job", "sentences"})


def _rows(result: DataResult) -> str:
    def lines(rows: Iterable[Mapping[str, Any]]) -> Iterable[str]:
        return (quote([row.get(name) for name in result.columns]) for row in rows)

    head = within(lines(result.rows[:HEAD]), ROWS_ROOM)
    tail = within(lines(reversed(result.rows[len(head) :][-TAIL:])), ROWS_ROOM // 4)[::-1]
    count, hidden = len(result.rows), len(result.rows) - len(head) - len(tail)
    extent = (
        f"A sample of the {count:,} rows: the first {len(head)} and the last {len(tail)}. The figures use every row; "
        "never add up this sample"
        if hidden
        else f"All {count} rows"
    )
    gap = [f"… {hidden:,} rows not shown; bag_read data_result.rows pages through them …"] if hidden else []
    return "\n".join([f"{extent}. Columns: {quote(result.columns)}", *head, *gap, *tail])


def within(lines: Iterable[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            break
        kept.append(line)
    return kept
