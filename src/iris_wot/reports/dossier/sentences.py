"""Prose against a dossier. A sentence is of one of its job's forms, or else it is about one part, and only that one.

The part is the one whose figures it cites; else that of its section; else any that it describes fully. A part that is
narrower than the dossier, or covers other days, answers only for a sentence that says so.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from iris_wot.errors import Invalid
from iris_wot.reports.citations import CITATION
from iris_wot.reports.claims import MAX_TEXT, ClaimCheck, TextCheck
from iris_wot.reports.claims.checker import Checked
from iris_wot.reports.claims.claim import Unverifiable
from iris_wot.reports.dossier.forms import Reader

if TYPE_CHECKING:
    from iris_wot.reports.dossier.auditor import Auditor


@dataclass
class Judged:
    text: str
    claims: list[ClaimCheck]
    part: int | None = None
    checked: Checked | None = None
    """With `part`, where the general grammar was the judge."""
    tells: set[str] = field(default_factory=set)
    """What a sentence of a fixed form reports, for the rules that ask that something be said."""


def judge(auditor: "Auditor", text: str, home: int | None = None) -> Iterator[Judged]:
    if len(text) > MAX_TEXT:
        raise Invalid(f"The text has {len(text):,} characters, over the limit of {MAX_TEXT:,}. Check it in parts.")
    reader = Reader(text, auditor.lexicon, auditor.currency)
    # Sentences in a row go to the grammar together, since one may take its subject from the one before.
    run: list[tuple[int, int]] = []
    for start, end in reader.split(text):
        if formed := _of_a_form(auditor, reader, text[start:end].strip()):
            yield from _by_grammar(auditor, text[run[0][0] : run[-1][1]], home) if run else ()
            yield formed
            run = []
        else:
            run.append((start, end))
    yield from _by_grammar(auditor, text[run[0][0] : run[-1][1]], home) if run else ()


def _of_a_form(auditor: "Auditor", reader: Reader, sentence: str) -> Judged | None:
    for language in ("en", "fr"):
        judged = Judged(sentence, [])
        try:
            if auditor.read_form(reader.skeleton(sentence, language), language, judged):
                return judged
        except Unverifiable as why:
            return _doubt(sentence, str(why))
    return None


def _by_grammar(auditor: "Auditor", text: str, home: int | None) -> Iterator[Judged]:
    readings: dict[int, list[Checked]] = {}

    def reading(part: int) -> list[Checked]:
        if part not in readings:
            readings[part] = list(auditor.papers[part].checker.sentences(text))
        return readings[part]

    everywhere = range(len(auditor.papers))
    first = home if home is not None else next(iter(_cited(auditor, text)), 0)
    last = None
    for at, sentence in enumerate(reading(first)):
        cited = _cited(auditor, sentence.text)
        figures = [auditor.figures[name] for name in CITATION.findall(sentence.text) if name in auditor.figures]
        if any(figure.aspect for figure in figures):
            yield _doubt(sentence.text, f"A figure that it cites can be checked only in a set form: {auditor.hint}")
            continue
        if len(cited) > 1:
            yield _doubt(sentence.text, "It cites figures of different tables. Give each its own sentence.")
            continue
        parts = cited or ([home] if home is not None else everywhere)
        # Names with full stops may cut a text differently for each part.
        found = {part: own[at] for part in parts if at < len(own := reading(part)) and own[at].text == sentence.text}
        fitting = {part: own for part, own in found.items() if part == home or auditor.describes(part, own)}
        if not cited and home is None and not auditor.one_metric:
            named = any(term.kind == "metric" for own in found.values() for term in own.terms)
            fitting = {
                part: own
                for part, own in fitting.items()
                if not own.claims or auditor.names_metric(part, own) or (part == last and not named)
            }
        judged = _settled(sentence.text, fitting)
        last = judged.part
        yield judged


def _settled(text: str, readings: dict[int, Checked]) -> Judged:
    by_verdict: dict[str, Judged] = {}
    for part, own in readings.items():
        claims = [*own.claims, *own.citations]
        by_verdict.setdefault(TextCheck.of(claims).verdict, Judged(text, claims, part, own))
    if {"supported", "contradicted"} <= by_verdict.keys():
        return _doubt(text, "It holds of one table and not of another. Name its metric, its group and its period.")
    order = ("supported", "contradicted", "unverifiable", "no_claims")
    unplaced = _doubt(text, "It does not say which table it is about. Name its metric, its filter and its period.")
    return next((by_verdict[verdict] for verdict in order if verdict in by_verdict), unplaced)


def _cited(auditor: "Auditor", text: str) -> list[int]:
    return list(dict.fromkeys(auditor.figures[name].part for name in CITATION.findall(text) if name in auditor.figures))


def _doubt(text: str, reason: str) -> Judged:
    return Judged(text, [ClaimCheck(text=text, verdict="unverifiable", reason=reason)])
