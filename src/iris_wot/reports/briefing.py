"""What a model is shown before it writes: the real rows and the standard figures, in a size that does not grow."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from iris_wot.reports.answer import Answer
from iris_wot.reports.citations import CITATION
from iris_wot.reports.composing import Text
from iris_wot.reports.content import joined
from iris_wot.reports.draft import Submission
from iris_wot.reports.exhibits import cautions
from iris_wot.reports.figures import style
from iris_wot.reports.material import Material
from iris_wot.warehouse.result import DataResult
from iris_wot.wot.agent.frames import quote, sample

#: The first and the last rows of a long result.
HEAD, TAIL = 50, 10
#: The most characters that a list of rows, figures or findings may take.
ROWS_ROOM, FIGURES_ROOM, FINDINGS_ROOM, DRAFT_ROOM = 16_000, 32_000, 16_000, 48_000


def data(material: Material) -> Iterator[str]:
    yield f"Write in {'French' if material.language == 'fr' else 'English'}. The currency is {material.currency}."
    for part in material.parts:
        heading = f"Part {part.part}. Claims about it say `part: {part.part}`.\n" * (len(material.parts) > 1)
        yield heading + "\n".join([*_about(part), _rows(part.result, len(material.parts))])


def _about(answer: Answer) -> Iterator[str]:
    query, summary, names = answer.query, answer.summary, answer.names
    about = {
        "reading": query.reading,
        "assumptions": query.assumptions,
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
    yield f"The query: {sample(about)}"
    yield f"Its metrics: {sample(metrics)}"


def figures(material: Material) -> str:
    listed = material.figures.by_id.values()
    lines = (quote([each.id, material.formats.short(each.value, style(each)), each.label]) for each in listed)
    lead = "Figures that your own words may cite, as [id, as written, what it is]:"
    return "\n".join([lead, *within(lines, FIGURES_ROOM)])


def draft(submission: Submission, worded: Text) -> str:
    given = submission.model_dump(mode="json", exclude_defaults=True, exclude={"title"})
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


def _rows(result: DataResult, parts: int) -> str:
    def lines(rows: Iterable[Mapping[str, Any]]) -> Iterable[str]:
        return (quote([row.get(name) for name in result.columns]) for row in rows)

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
