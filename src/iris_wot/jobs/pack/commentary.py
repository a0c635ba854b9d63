"""An analyst's commentary in a pack. It is set after the author's text on every lap, from the run's inputs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from textwrap import shorten
from typing import Any

from iris_wot.documents import Record
from iris_wot.jobs.pack.agenda import Agenda
from iris_wot.jobs.pack.file import LIVE, PackFile
from iris_wot.jobs.pack.live import LiveFigures
from iris_wot.reports.compliance import UnderReview, rules
from iris_wot.reports.composing import Composer, Text
from iris_wot.reports.content import Finding, Sentence, Writer
from iris_wot.reports.figures import Undefined


class Remark(Record):
    section: int
    """Its number in the pack's file, or 0 for the key messages."""
    text: str
    by: str
    written_for: str = ""
    """A period's label. With none, the run's."""
    reworded: bool = False
    """Its place has since been reworded by hand, and keeps what that left of it."""

    def is_carried(self, agenda: Agenda) -> bool:
        return self.written_for not in ("", agenda.period.label)


def remarks_of(pack: PackFile, by: str) -> list[Remark]:
    return [
        Remark(
            section=number,
            text=each.commentary.to(pack.language),
            by=by,
            written_for=each.written_for or pack.written_for or "",
        )
        for number, each in [(0, pack), *enumerate(pack.sections, 1)]
        if each.commentary
    ]


def remarks_in(inputs: Mapping[str, Any]) -> list[Remark]:
    return [Remark.model_validate(each) for each in inputs.get("commentary", ())]


def places(agenda: Agenda) -> dict[int, str]:
    """By section. One that is withheld has no place, so what is said of it is withheld too."""
    own = {number: f"sections.{index}.content" for index, number in enumerate(agenda.numbered())}
    return {0: "executive_summary", **own}


def annotated(text: Text, remarks: Sequence[Remark], live: LiveFigures, composer: Composer) -> Text:
    found = {place: tuple(each for each in own if not _is_in_pack(each)) for place, own in text.places.items()}
    homes = places(live.agenda)
    for remark in (each for each in remarks if each.section in homes):
        place, carried = homes[remark.section], remark.written_for * remark.is_carried(live.agenda)
        by = Writer(kind="person", name=remark.by, in_pack=True, carried_from=carried)
        if remark.reworded:
            own = text.places[place]
            found[place] = tuple(each.model_copy(update={"by": by}) if _is_in_pack(each) else each for each in own)
        else:
            found[place] += tuple(composer.own(_cited(remark, live, composer), by))
    return replace(text, places=found)


def findings(review: UnderReview, live: LiveFigures) -> Iterator[Finding]:
    for section, place in places(live.agenda).items():
        own = list(filter(_is_in_pack, review.content.sentences.get(place, ())))
        for match in LIVE.finditer(" ".join(each.text for each in own)):
            issue = f"The live figure {rules.quote(match[0])} has no value in this edition."
            yield rules.CITATION.finding(place, issue, fault(match[1], section, live) or "Write it again.")
        for period in dict.fromkeys(each.by.carried_from for each in own if each.by and each.by.carried_from):
            issue = f"The commentary was written for {period}, and nobody has reread it against these figures."
            yield rules.REREAD.finding(place, issue, "Reread it, and then confirm it or change it.")


def fault(written: str, section: int, live: LiveFigures) -> str | None:
    try:
        live.figure(written, section)
    except Undefined as why:
        return shorten(str(why), 400, placeholder=" …")
    return None


def _cited(remark: Remark, live: LiveFigures, composer: Composer) -> str:
    """A live figure with no value stays as it was written, for compliance to find."""

    def cite(match: re.Match[str]) -> str:
        try:
            return f"[{composer.material.figures.add(live.figure(match[1], remark.section).recipe).id}]"
        except Undefined:
            return match[0]

    return LIVE.sub(cite, remark.text)


def _is_in_pack(sentence: Sentence) -> bool:
    return bool(sentence.by and sentence.by.in_pack)
