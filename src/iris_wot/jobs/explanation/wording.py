"""An explanation's own claims into words. dialect.py reads every one of these sentences."""

import re
from collections.abc import Sequence

from iris_wot.jobs.explanation.claims import ENDS, claim, place_of
from iris_wot.jobs.explanation.phrases import phrases
from iris_wot.jobs.parts import MultipartSummary
from iris_wot.reports.claims.claim import Claim
from iris_wot.reports.claims.wording import Phrased, Wording
from iris_wot.reports.claims.wording.taking import Taking
from iris_wot.reports.names import Names
from iris_wot.warehouse.nouns import listed


def word(summary: MultipartSummary, claims: Sequence[Claim], wording: Wording) -> Phrased | None:
    if (place := place_of(summary, claims[0])) is None:
        return None
    sentence = _Sentence(summary, claims, wording, *place)
    ways = sentence.of_cut() if place[1] is None else sentence.of_group()
    return Phrased(sentence.taking.taken, ways) if ways and claims[0] in sentence.taking.taken else None


def within(names: Names, path: Sequence[tuple[str, str]]) -> str:
    """`within Construction and Lyon, `, or nothing."""
    who = listed([names.entity(*step) for step in path], names.language)
    return who and phrases(names.language)["within"].format(who=who)


class _Sentence:
    def __init__(
        self, summary: MultipartSummary, claims: Sequence[Claim], wording: Wording, part: int, key: str | None
    ) -> None:
        self._summary, self._wording, self._part, self._key = summary, wording, part, key
        self.taking, self._aspect = Taking(claims), claims[0].aspect or ""
        names, dimension = wording.parts[part].names, summary.parts[part].summary.dimensions[0]
        self._say, self._within = phrases(names.language), within(names, summary.parts[part].within)
        self._slots: dict[str, object] = {
            "m": names.metric(claims[0].metric),
            "dimension": names.dimension(dimension),
            "who": (who := "" if key is None else names.entity(dimension, key)),
            "of_who": re.sub("^de le ", "du ", re.sub("^de les ", "des ", f"de {who}")),
        }

    def of_group(self) -> list[str]:
        if self._aspect == "largest" and self._fact("largest"):
            self._name_the_change()
            return self._ways("largest")
        if self._aspect in ("rate", "mix"):
            return self._ways("own_effects") if self._figures("rate", "mix") else []
        if self._aspect == "portion" and self._figures("portion"):
            self._name_the_change()
            return self._ways("accounted")
        if not self._figures("contribution"):
            return []
        # French names a group with its dimension.
        beside = self._part >= self._summary.levels and self._wording.formats.language == "en"
        opener, tails = ["by"] * beside + ["against"] * self._fact("against"), []
        if self._figures("portion"):
            self._name_the_change()
            tails.append("portion")
        tails += ["went"] if self._figures(*ENDS) else ["came"] if self._fact("came") else ["left"] * self._fact("left")
        return self._ways("contributed", opener, tails)

    def of_cut(self) -> list[str]:
        aspect = self._aspect
        if aspect in ("rate", "mix"):
            return self._ways("effects", ["by"]) + self._ways("effects_after") if self._figures("rate", "mix") else []
        if aspect in ("rate_leads", "mix_leads") and self._fact(aspect):
            return self._ways(aspect, ["by"] * bool(self._part))
        if aspect in ("no_rise", "no_fall") and not self._part and self._fact(aspect):
            return self._ways(aspect)
        if aspect in ("each_rose", "each_fell") and self._fact(aspect):
            other = "fall" if aspect == "each_rose" else "rise"
            against = not self._within and self.taking.fact(claim(self._summary, other))
            return self._ways(aspect, tails=[f"yet_{other}"] * against)
        return []

    def _fact(self, aspect: str) -> bool:
        return self.taking.fact(claim(self._summary, aspect, self._part, self._key))

    def _figures(self, *aspects: str) -> bool:
        found = self.taking.figures(*(claim(self._summary, each, self._part, self._key) for each in aspects))
        for each in found:
            plus = each.aspect in ("contribution", "rate", "mix") and each.amount.value > 0
            self._slots[each.aspect or ""] = "+" * plus + self._wording.cited(each)
        return bool(found)

    def _name_the_change(self) -> None:
        way = next((way for way in ("rise", "fall") if self.taking.fact(claim(self._summary, way))), "change")
        self._slots["change"] = self._say[way]

    def _ways(self, key: str, opener: Sequence[str] = (), tails: Sequence[str] = ()) -> list[str]:
        first, last = ("".join(self._say[each] for each in keys) for keys in (opener, tails))
        return [self._within + (first + way + last).format_map(self._slots) for way in self._say[key].split(" | ")]
