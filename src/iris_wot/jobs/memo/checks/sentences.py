"""Any prose against one deal. A sentence is supported only if the forms account for every term in it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from iris_wot.credit.audit import Audit
from iris_wot.errors import Invalid
from iris_wot.jobs.memo.checks import deal_forms, ratio_forms
from iris_wot.jobs.memo.checks.reading import Reading, Span, Unread
from iris_wot.jobs.memo.checks.scan import UNKNOWN, Lexicon, Term
from iris_wot.jobs.memo.fields import Figure
from iris_wot.reports.claims import MAX_TEXT, ClaimCheck, TextCheck
from iris_wot.reports.claims.prose.reader import MAX_WORDS as MAX_TERMS

_FORMS = (*ratio_forms.form, *deal_forms.form)
#: Topics alone, as a heading has them, claim nothing.
_HEADING = re.compile("([oQHFRID]o?(,+|\\Z))*")


class Checker:
    def __init__(self, audit: Audit, figures: Iterable[Figure] = ()) -> None:
        self.audit, self.lexicon = audit, Lexicon(audit.deal, audit.policy)
        self._figures = {figure.id: figure for figure in figures}

    def check(self, text: str) -> TextCheck:
        if len(text) > MAX_TEXT:
            raise Invalid(f"The text has {len(text):,} characters, and the limit is {MAX_TEXT:,}. Check it in parts.")
        return TextCheck.of(claim for reading in self.read(text) for claim in dict.fromkeys(reading.claims))

    def read(self, text: str) -> Iterator[Reading]:
        for sentence, terms in self.lexicon.sentences(text):
            reading = Reading(sentence, self.audit, self._figures)
            try:
                _read(reading, terms)
            except Unread as why:
                # What was true of a part may have been undone by the rest.
                reading.claims = [claim for claim in reading.claims if claim.verdict == "contradicted"]
                reading.claims.append(ClaimCheck(text=sentence, verdict="unverifiable", reason=str(why)))
                reading.told.clear()
            yield reading


def _read(reading: Reading, terms: list[Term]) -> None:
    if len(terms) > MAX_TERMS:
        raise Unread("It is too long to read. Cut it into sentences.")
    if unknown := dict.fromkeys(term.text[:40] for term in terms if term.code == UNKNOWN):
        raise Unread(f"Code cannot account for: {', '.join(list(unknown)[:8])}.")
    # "is at" is one verb, and ", and" one pause.
    terms = [
        term for code, run in groupby(terms, lambda t: t.code) for term in list(run)[: 1 if code in "e," else None]
    ]
    if _HEADING.fullmatch(_codes(terms)):
        return
    if "D" in (codes := _codes(terms)):
        if "," in codes and not codes.startswith("D"):
            raise Unread('Begin it with "In the downside case", and keep the base case for another sentence.')
        reading.downside, terms = True, [term for term in terms if term.code != "D"]
    codes, at = _codes(terms), 0
    while at < len(codes):
        for pattern, handler in _FORMS:
            if (found := pattern.match(codes, at)) and found.end() > at:
                handler(reading, Span(terms[at : found.end()]))
                at = found.end()
                break
        else:
            raise Unread(f"Code cannot read it from “{terms[at].text}” on. Make one plain claim in each clause.")
    reading.turn_to()


def _codes(terms: list[Term]) -> str:
    return "".join(term.code for term in terms)
