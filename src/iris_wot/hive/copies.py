"""A copy of a report to keep. The report's own bytes carry no status, so a copy that is not published is marked."""

import re

from iris_wot.wot.runtime.ledger.run import Run, State

_MARKS = {
    "en": {
        State.PARKED: "DRAFT: not reviewed or published",
        State.HELD: "DRAFT: held by compliance. Do not rely on its figures",
        State.REFUSED: "DRAFT: refused at review",
    },
    "fr": {
        State.PARKED: "BROUILLON (draft) : ni relu ni publié",
        State.HELD: "BROUILLON (draft) : retenu par la conformité. Ne pas se fier à ses chiffres",
        State.REFUSED: "BROUILLON (draft) : refusé à la relecture",
    },
}
_STYLE = "margin:0;padding:.5em;background:#fff3cd;color:#5c4400;font:600 14px sans-serif;text-align:center"


def file_name(run: Run, suffix: str) -> str:
    return f"iris-report-{run.id[:8]}{'' if run.state == State.PUBLISHED else '-draft'}.{suffix}"


def draft_mark(run: Run, language: str) -> str | None:
    return _MARKS.get(language, _MARKS["en"]).get(run.state)


def marked(run: Run, html: bytes) -> bytes:
    mark = draft_mark(run, "fr" if re.search(rb'<html[^>]* lang="fr', html[:500]) else "en")
    if mark is None:
        return html
    body = re.search(rb"<body[^>]*>", html)
    at = body.end() if body else 0
    return html[:at] + f'<p id="draft" style="{_STYLE}">{mark}</p>'.encode("ascii", "xmlcharrefreplace") + html[at:]
