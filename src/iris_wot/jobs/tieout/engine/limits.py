"""A pack's limits, which no query answers: `within its 3% limit`, `headroom of 70bp`."""

from collections.abc import Sequence

from iris_wot.jobs.pack.agenda import Agenda
from iris_wot.jobs.pack.claims import about_limit
from iris_wot.jobs.tieout.engine.figures import Figure, Reading, Unnamed
from iris_wot.jobs.tieout.engine.marks import Mark
from iris_wot.jobs.tieout.engine.naming import Names
from iris_wot.jobs.tieout.engine.sentence import Sentence, Slot
from iris_wot.reports.claims.claim import Subject, Unverifiable
from iris_wot.reports.claims.reasons import decimal
from iris_wot.reports.material import Material


class Limits:
    def __init__(self, material: Material | None) -> None:
        agenda = material.dialect.context if material and material.dialect else None
        self._material, self._agenda = material, agenda if isinstance(agenda, Agenda) else None

    def level(self, sentence: Sentence, slot: Slot) -> Reading | None:
        """The value of a limit that is called by its name, where that is no measure's."""
        named = [mark for mark in sentence.marks[: slot.at] if mark.has("proper", "metric")]
        if not (self._agenda and named and slot.role != "change" and not slot.other) or named[-1].has("metric"):
            return None
        return Reading(self._figure("value", named[-1]["proper"]), doubt="It may be of another period.")

    def reading(self, sentence: Sentence, slot: Slot, measures: Sequence[Names], who: Subject) -> Reading:
        figure = self.figure(slot.role, sentence.marks, measures, who)
        dated = any(mark.has("time") for mark in (*slot.near, *slot.tail)) or any(not m.senses for m in slot.near)
        doubt = "It may be of another period." * dated
        return Reading(figure, 0 if slot.role == "headroom" and slot.amount.value > 0 else 1, doubt=doubt)

    def figure(self, aspect: str, marks: Sequence[Mark], measures: Sequence[Names], who: Subject) -> Figure:
        if self._agenda is None:
            raise Unnamed("A limit is not in the data.")
        named = [mark["proper"] for mark in marks if mark.has("proper")]
        found = named if len(named) == 1 else []
        if not any(mark.has("proper") and not mark.has("metric") for mark in marks):
            found = self._on(measures, who) or found * (not who.keys)
        if len(found) != 1:
            raise Unnamed("It does not say which of the pack's limits it means.")
        return self._figure(aspect, found[0])

    def _on(self, measures: Sequence[Names], who: Subject) -> list[int]:
        """The limits on the nearest of those measures that has any, for those groups."""
        agenda, named = self._agenda, {value for key in who.keys for value in key.values}
        for names in measures if agenda else ():
            assert agenda is not None
            scores = {}
            for at, limit in enumerate(agenda.limits):
                query = agenda.queries[limit.part]
                own = {value for each in query.filters for value in each.values} | ({limit.group} - {None})
                each_group = bool(query.dimensions) and not limit.on_share
                about = any(map(who.key, query.dimensions)) if each_group else own == named
                if query.metrics[0] in names and about and limit.top == who.top:
                    scores[at] = each_group
            if scores:
                return [at for at, score in scores.items() if score == min(scores.values())]
        return []

    def _figure(self, aspect: str, at: int) -> Figure:
        assert self._agenda is not None and self._material is not None
        try:
            found = self._material.facts.measure(about_limit(self._agenda, aspect, at))
        except Unverifiable as why:
            raise Unnamed(str(why)) from why
        label = f"{aspect} of “{self._agenda.limits[at].name}”"
        return Figure("given", found.unit, given=decimal(found.value), label=label)
