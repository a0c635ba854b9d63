"""The memo as one HTML file, in the house style of a report."""

import re
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from iris_wot.assets import ASSETS
from iris_wot.credit.assessment import Assessment
from iris_wot.credit.deal import TERMS
from iris_wot.documents import digest
from iris_wot.jobs.memo import exhibits
from iris_wot.jobs.memo.fields import EXHIBITS, Content, ParsedQuery
from iris_wot.jobs.memo.figures import Figures
from iris_wot.reports.citations import finder
from iris_wot.reports.document.html import Provenance, linked, notes_of
from iris_wot.reports.words import FOLDER, words


def render(will: str, query: ParsedQuery, assessment: Assessment, content: Content, origin: Provenance) -> str:
    deal, figures, say = assessment.deal, Figures(assessment), words("en")
    citations = finder([deal.borrower, deal.target or "", *(owner.name for owner in assessment.owners)])
    cited = {figure.id: figure for figure in content.figures}
    placed = {name for section in content.sections for name in section.chart_columns}
    return _template().render(
        say=say,
        will=will,
        query=query,
        case=assessment,
        deal=deal,
        policy=assessment.policy,
        content=content,
        figures=figures,
        cited=lambda text: linked(text, citations, cited),  # type: ignore[arg-type]
        paragraphs=lambda text: [part.strip() for part in re.split(r"\n\s*\n", text) if part.strip()],
        ratios=exhibits.lines(assessment, figures, "value"),
        downside=exhibits.lines(assessment, figures, "downside"),
        tree=exhibits.tree(assessment),
        unplaced=[name for name in EXHIBITS if name not in placed],
        terms=TERMS,
        statuses=exhibits.STATUS,
        digests={name: digest(getattr(assessment, name).model_dump(mode="json")) for name in ("deal", "policy")},
        origin=origin,
        notes=notes_of(origin, (), say),
    )


@cache
def _template() -> Template:
    loader = FileSystemLoader([ASSETS / "ui" / "memo", FOLDER], encoding="utf-8")
    return Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    ).get_template("memo.html")
