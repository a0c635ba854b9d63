"""The rendered memo is what a reader gets, so its words, cells and marks are checked by themselves."""

from collections.abc import Iterator
from typing import Any

from iris_wot.jobs.memo.checks.facts import fact
from iris_wot.jobs.memo.checks.sentences import Checker
from iris_wot.jobs.memo.fields import Content
from iris_wot.reports.compliance.document import examine
from iris_wot.reports.compliance.rules import quote
from iris_wot.reports.content import Finding


def of_page(checker: Checker, content: Content, document: str) -> Iterator[Finding]:
    return examine(document, lambda page: (_prose(content, page), _facts(checker, page)), lambda page: ())


def _text(element: Any) -> str:
    return " ".join(element.text_content().split())


def _prose(content: Content, page: Any) -> Iterator[str]:
    checked = {place: " ".join(text.split()) for place, text in content.prose() if text.strip()}
    checked["verdict"] = " ".join(content.verdict.replace("_", " ").split())
    shown = [(element.get("data-place"), _text(element)) for element in page.xpath("//*[@data-place]")]
    for place, text in shown:
        if checked.get(place) != text:
            yield f"Its {place} reads {quote(text)}, which is not the text that was checked."
    yield from (f"It leaves out {place}." for place in sorted(checked.keys() - dict(shown).keys()))


def _facts(checker: Checker, page: Any) -> Iterator[str]:
    audit, holders = checker.audit, checker.audit.holders
    words = {"restricted": "restricted", "version": audit.policy.version}
    for kind, books in (("status", audit.base), ("stressed", audit.downside)):
        for rule, status in books.statuses.items():
            words[f"{kind}:{rule}"] = "severe breach" if status == "severe" else status.replace("_", " ")
    words |= {f"kyc:{name}": holders.status(name) for name in holders.people & holders.steps.keys()}
    cells = [(element.get("data-fact"), _text(element)) for element in page.xpath("//*[@data-fact]")]
    for about, text in cells:
        if about in words:
            right = text.casefold() == words[about].casefold()
        elif (found := fact(audit, about)).value is None:
            right = not any(char.isdigit() for char in text)
        elif text == "<0.01%":
            right = about.startswith("stake:") and 10_000 * found.value < 1
        else:
            right = bool((written := checker.lexicon.number(text)) and found.fits(written))
        if not right:
            yield f"It shows {quote(text)} for {about}, which the deal does not give."
    owed = {f"{kind}:{rule}" for rule in audit.rules for kind in ("value", "limit", "headroom", "downside")}
    owed |= {f"stake:{name}" for name in holders.steps if name != holders.borrower}
    yield from (f"It leaves out {about}." for about in sorted((owed | words.keys()) - dict(cells).keys()))
