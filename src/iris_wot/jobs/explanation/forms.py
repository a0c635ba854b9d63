"""The sentences that can be checked about contributions. E is a group, D a dimension, M the metric and N a number."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from iris_wot.reports.cells import Cells
from iris_wot.reports.claims.claim import Unverifiable
from iris_wot.reports.dossier.forms import Lexicon, Skeleton, enter, form
from iris_wot.reports.dossier.sentences import Judged
from iris_wot.reports.names import Names
from iris_wot.warehouse.catalog import Language

if TYPE_CHECKING:
    from iris_wot.jobs.explanation.auditor import Examiner

_WAYS = {
    **dict.fromkeys(["rise", "increase", "rose", "hausse", "augmente", "augmentent"], 1),
    **dict.fromkeys(["fall", "decrease", "decline", "fell", "baisse", "diminue", "diminuent"], -1),
}
_OPENING = {
    "en": r"(?:within (?P<within><E>(?:(?:, | and )<E>)*), )?(?:by <D:by>, )?(?P<against>in the other direction, )?",
    "fr": r"(?:dans (?P<within><E>(?:(?:, | et )<E>)*), )?(?:par <D:by>, )?(?P<against>en sens inverse, )?",
}
_THE = r"the (?:overall )?(?P<{}>rise|increase|fall|decrease|decline|change)(?: in <M>)?"
_LA = r"la (?P<{}>hausse|baisse|variation)"
_WAY, _ALSO = _THE.format("way"), _THE.format("also")
_FORMS: dict[Language, dict[str, list[str]]] = {
    "en": {
        "contribution": [
            rf"<E:who> (?:contributed|added|(?P<off>took off|subtracted)) <N:contribution>(?: to {_WAY})?"
            rf"(?:, or <N:portion> of {_ALSO})?"
            r"(?:; its <M> went from <N:before> to <N:now>|; it was absent from the (?P<absent>earlier|later) period)?",
            rf"<E:who> (?:accounted for|accounts for|explains|explained|contributed) <N:portion> of {_WAY}",
            r"<E:who> had a rate effect of <N:rate> and a mix effect of <N:mix>",
            r"the rate effect (?:was|is) <N:rate>(?: and the mix effect (?:was |is )?<N:mix>)?",
            r"the mix effect (?:was|is) <N:mix>(?: and the rate effect (?:was |is )?<N:rate>)?",
        ],
        "largest": [rf"<E:who> (?:contributed (?:the )?most|made the largest contribution) to {_WAY}"],
        "outweighs": [r"the (?:(?P<by_rate>rate effect outweighed the mix)|mix effect outweighed the rate) effect"],
        "every": [r"<M> (?P<each>rose|fell) in every <D:every>(?:, (?:yet|but) (?P<way>rose|fell) overall)?"],
        "denial": [r"<M> did not (?P<denied>rise|fall)"],
        "heading": [r"contributions by <D>|rate and mix effects|other cuts of the same change"],
    },
    "fr": {
        "contribution": [
            rf"<E:who> contribue pour <N:contribution>(?: à {_LA.format('way')})?"
            rf"(?:, soit <N:portion> de {_LA.format('also')})?(?:; <M> y passe(?:nt)? de <N:before> à <N:now>"
            r"|; ce groupe est absent de la (?P<absent>première|seconde) période)?",
            rf"<E:who> (?:représente|explique) <N:portion> de {_LA.format('way')}",
            r"<E:who> présente un effet taux de <N:rate> et un effet de structure de <N:mix>",
            r"l’effet taux est de <N:rate>(?: et l’effet de structure (?:est )?de <N:mix>)?",
            r"l’effet de structure est de <N:mix>(?: et l’effet taux (?:est )?de <N:rate>)?",
        ],
        "largest": [rf"<E:who> contribue le plus à {_LA.format('way')}"],
        "outweighs": [
            r"l’effet (?:(?P<by_rate>taux l’emporte sur l’effet de structure)|de structure l’emporte sur l’effet taux)"
        ],
        "every": [
            r"<M> (?P<each>(?:augmente|diminue)(?:nt)?) dans chaque <D:every>"
            r"(?:, mais (?P<way>(?:augmente|diminue)(?:nt)?) au total)?"
        ],
        "denial": [r"<M> n(?:’|e )(?P<denied>(?:augmente|diminue)(?:nt)?) pas"],
        "heading": [r"contributions par <D>|effet taux et effet de structure|autres découpages de la même variation"],
    },
}
_COMPILED = {
    language: [(kind, form(f"{_OPENING[language]}(?:{each})")) for kind, patterns in kinds.items() for each in patterns]
    for language, kinds in _FORMS.items()
}


@dataclass(frozen=True)
class _Said:
    auditor: "Examiner"
    judged: Judged
    skeleton: Skeleton
    slots: dict[str, Any]
    part: int
    key: str | None

    def value(self, aspect: str) -> Fraction:
        if self.key is None and aspect in ("rate", "mix"):
            self.everyone()  # in one row, the mix among withheld groups would count as rate
        return self.auditor.value(self.part, self.key, aspect)

    def holds(self, true: bool, reason: str) -> None:
        self.auditor.holds(self.judged, true, reason)

    def everyone(self) -> list[str]:
        if self.auditor.dossier.parts[self.part].withheld:
            raise Unverifiable("Some groups are withheld, so nothing can be said of them all.")
        return list(self.auditor.groups[self.part])


def lexicon(auditor: "Examiner") -> Lexicon:
    found: dict[str, tuple[str, list[Any]]] = {}
    metric = auditor.ask.metric
    for language in _FORMS:
        names = Names(Cells(auditor.dossier.parts[0].summary), language)
        enter(found, "M", [names.metric(metric).bare, names.metric(metric).the], metric)
        for part in auditor.dossier.parts:
            dimension = part.summary.dimensions[0]
            enter(found, "D", [names.dimension(dimension)], dimension)
            slices = filter(None, (part.summary.current, part.summary.prior))
            for key in dict.fromkeys(group.keys[dimension] for each in slices for group in each.groups):
                # A code or a common word is a name only beside its dimension, or in quotes.
                bare = [key] if names.entity(dimension, key) == key else []
                enter(found, "E", [names.entity(dimension, key), *bare], (dimension, key))
    return found


def read(auditor: "Examiner", skeleton: Skeleton, language: Language, judged: Judged) -> bool:
    for kind, pattern in _COMPILED[language]:
        if match := pattern.fullmatch(skeleton.shape):
            slots = {name: text for name, text in match.groupdict().items() if text}
            said = _Said(auditor, judged, skeleton, slots, *_place(auditor, skeleton, slots))
            moved = (auditor.change > 0) - (auditor.change < 0)
            for word in filter(None, (slots.get("way"), slots.get("also"))):
                if _WAYS.get(word, moved) != moved:
                    said.holds(False, _moved(auditor))
            if "against" in slots and said.value("contribution") * moved >= 0:
                said.holds(False, "It does not go against the overall change.")
            _JUDGES[kind](said)
            return True
    return False


def _place(auditor: "Examiner", skeleton: Skeleton, slots: dict[str, Any]) -> tuple[int, str | None]:
    """The one part, and the one group, that the words can mean."""
    path = skeleton.all(slots.get("within"))
    cuts = skeleton.all(slots.get("by")) + skeleton.all(slots.get("every"))
    fitting = [
        at
        for at, part in enumerate(auditor.dossier.parts)
        if len(part.within) == len(path) and all(any(step in meanings for meanings in path) for step in part.within)
        if all(part.summary.dimensions[0] in meanings for meanings in cuts)
    ]
    if "who" not in slots:
        found: list[tuple[int, str | None]] = [(at, None) for at in fitting[:1]]
    else:
        found = [
            (at, key)
            for at in fitting
            for dimension, key in skeleton.tokens[slots["who"]]
            if (dimension,) == auditor.dossier.parts[at].summary.dimensions
        ]
    if len(found) != 1:
        raise Unverifiable("No one table of this explanation is of that cut. Name the groups that it lies within.")
    return found[0]


def _moved(auditor: "Examiner") -> str:
    return f"Overall, it {'rose' if auditor.change > 0 else 'fell' if auditor.change else 'did not change'}."


def _contribution(said: _Said) -> None:
    if when := said.slots.get("absent"):
        summary = said.auditor.dossier.parts[said.part].summary
        window = summary.prior if when in ("earlier", "première") else summary.current
        there = window and any(said.key in group.keys.values() for group in window.groups)
        said.holds(not there, f"{said.key} has {'' if there else 'no '}rows in that period.")
    for aspect in ("contribution", "portion", "rate", "mix", "before", "now"):
        if aspect in said.slots:
            number, value = said.skeleton.tokens[said.slots[aspect]], said.value(aspect)
            # "Took off 2", and "contributed 2 to the fall", carry the sign in their words.
            down = "off" in said.slots or (_WAYS.get(said.slots.get("way", "")) == -1 and number.text[0] not in "+-")
            names = {"portion": "share of the change", "before": "earlier value", "now": "later value"}
            what = f"The {names.get(aspect, aspect if aspect == 'contribution' else f'{aspect} effect')}"
            what += f" of {said.key}" if said.key else ""
            if aspect == "contribution" and down:
                value, what = -value, f"{what}, counted downwards,"
            said.auditor.equals(said.judged, number, value, said.auditor.unit(aspect), what)


def _largest(said: _Said) -> None:
    way = -1 if said.auditor.change < 0 else 1
    scores = {key: said.auditor.value(said.part, key, "contribution") * way for key in said.everyone()}
    best = max(scores, key=lambda key: (scores[key], key != said.key))
    said.holds(best == said.key and scores[best] > 0, f"{best} contributed most, or as much as any other.")


def _outweighs(said: _Said) -> None:
    gap = abs(said.value("rate")) - abs(said.value("mix"))
    said.holds(
        gap * (1 if "by_rate" in said.slots else -1) > 0, f"The {'rate' if gap > 0 else 'mix'} effect is no smaller."
    )


def _every(said: _Said) -> None:
    value, way = said.auditor.value, _WAYS[said.slots["each"]]
    others = [k for k in said.everyone() if (value(said.part, k, "now") - value(said.part, k, "before")) * way <= 0]
    said.holds(not others, f"It is not so of {others[0]}." if others else "It is so of every group.")


def _denial(said: _Said) -> None:
    if "within" in said.slots:
        raise Unverifiable("Give the group's two values instead.")
    said.holds(said.auditor.change * _WAYS[said.slots["denied"]] <= 0, _moved(said.auditor))
    said.judged.tells.add("denial")


_JUDGES: dict[str, Callable[[_Said], None]] = {
    "contribution": _contribution,
    "largest": _largest,
    "outweighs": _outweighs,
    "every": _every,
    "denial": _denial,
    "heading": lambda said: None,
}
