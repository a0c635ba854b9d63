"""A memo's claims into words, by the forms of `sentences.yaml`. Only names come from the deal; no fact does."""

from collections.abc import Sequence
from dataclasses import replace

from iris_wot.credit.assessment import Case
from iris_wot.credit.deal import TERMS
from iris_wot.jobs.memo.claims import CITED, DEAL, OF_POLICY, UNSTRESSED, figure, keys_of
from iris_wot.jobs.memo.figures import written
from iris_wot.jobs.memo.words import Words, phrases
from iris_wot.reports.claims.claim import Claim, whole
from iris_wot.reports.claims.figures import subject_of
from iris_wot.reports.claims.wording import Phrased
from iris_wot.reports.claims.wording.clause import is_figure
from iris_wot.reports.formats import Formats
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.nouns import listed

#: A sentence on an owner that has one of these may end by saying that it blocks approval.
_FLAGS = {"verified=no", "flag=circular", "flag=no_owners", "untraced", "listed"}
_CONTROLS = "controls.company"


class Sentences:
    def __init__(self, case: Case, formats: Formats) -> None:
        self._formats, self._say, self._borrower = formats, Words(formats.language), case.deal.borrower
        self._rules = {rule.id: rule for rule in case.policy.rules}
        self._forms = {tuple(key.split(" + ")): text for key, text in phrases("sentences", formats.language).items()}

    def word(self, claims: Sequence[Claim]) -> Phrased | None:
        """All that is said of the downside case makes one sentence, which names it once."""
        if not (first := self._clause(claims)):
            return None
        taken, text = first
        if claims[0].aspect not in UNSTRESSED:
            return Phrased(taken, [text])
        while rest := [claim for claim in claims if claim not in taken]:
            if rest[0].aspect not in UNSTRESSED or not (more := self._clause(rest)):
                break
            taken, text = taken + more[0], text + self._say("then") + more[1]
        return Phrased(taken, [self._say(opener) + text for opener in ("in_downside", "under_stress")])

    def _clause(self, claims: Sequence[Claim]) -> tuple[list[Claim], str] | None:
        """The form that says the first claim, and the most others on its subject."""
        head, first = claims[0], _tag(claims[0])
        own = {_tag(claim): claim for claim in reversed(claims) if _go_together(head, claim)}
        fitting = [form for form in self._forms if first in form and all(tag in own for tag in form)]
        if not fitting:
            return None
        form = max(fitting, key=len)
        blocks = "blocks" in own and bool(_FLAGS.intersection(form))
        tags = [*form, *[_CONTROLS] * ("stake" in form and _CONTROLS in own), *["blocks"] * blocks]
        try:
            text = self._forms[form].format_map(self._slots([own[tag] for tag in tags]))
        except KeyError:  # its subject is no rule or amount of this deal
            return None
        return [own[tag] for tag in tags], text + self._say("blocks") * blocks

    def _slots(self, claims: list[Claim]) -> dict[str, str]:
        say, who = self._say, claims[0].metric
        slots = {"who": who, "of_who": say.of(who), "of_borrower": say.of(self._borrower)}
        slots["behind"] = say("in_borrower" if who == self._borrower else "behind", who=who)
        if who in TERMS:
            slots["term"] = say.the_term(who)
        if rule := self._rules.get(who):
            bound = "minimum" if rule.at_least else "maximum"
            slots |= {"rule": say.the_rule(rule), "bound": say(bound), "beyond": say(f"beyond_{bound}")}
        for claim in claims:
            aspect, keys = _aspect(claim), keys_of(claim)
            slots |= keys | {way: say.the_term(keys[way]) for way in ("reduce", "increase") if way in keys}
            if aspect in CITED:
                slots[aspect] = written(claim.amount, self._formats) + f" [{claim.figure}]" * bool(claim.figure)
            elif aspect == "count":
                slots[claim.metric] = self._formats.count(int(claim.amount.value))
            elif aspect == "kyc":
                slots["kyc"] = say.known("kyc", keys["is"])
            elif aspect == "provide":
                slots["amounts"] = listed([say.the_term(term) for term in keys["amounts"].split()], say.language)
        if "stake" in slots:
            slots["holds"] = say("holds", **slots) + (say("controls", **slots) if "company" in slots else "")
        return slots


def _aspect(claim: Claim) -> str:
    return UNSTRESSED.get(claim.aspect or "", claim.aspect or "")


def _tag(claim: Claim) -> str:
    """How a form names the claim. It is empty for one that has anything more to it, such as a bound or a denial."""
    aspect, keys, amount = _aspect(claim), keys_of(claim), claim.amount
    short = aspect == "headroom" and claim.sign == -1
    plain = replace(figure(claim.aspect or "", claim.metric, amount), of=subject_of(Cell(keys=keys)))
    exact = whole(int(amount.value) if aspect == "count" else 1)
    if replace(claim, figure=None, sign=1 if short else claim.sign) != plain:
        return ""
    if not (is_figure(claim) if aspect in CITED else amount == exact):
        return ""
    state = "short" if short else "" if aspect == "kyc" else keys.get("is", "")
    if aspect == "count":
        few = {0: "no_findings", 1: "one_finding"} if claim.metric == "findings" else {}
        state = few.get(int(amount.value), claim.metric)
    if ("is" in keys) != (aspect == "kyc") and aspect in ("kyc", "count", "headroom"):
        return ""
    return aspect + f"={state}" * bool(state) + "".join(f".{name}" for name in keys if name != "is")


def _go_together(head: Claim, other: Claim) -> bool:
    """They have one subject, in one case. The facility belongs with the request for it."""
    if other.aspect not in OF_POLICY and (head.aspect in UNSTRESSED) != (other.aspect in UNSTRESSED):
        return False
    aspects = {claim.aspect: claim.metric for claim in (head, other)}
    if aspects.keys() == {"request", "amount"}:
        return aspects["amount"] == "facility"
    return len({DEAL if _aspect(claim) == "count" else claim.metric for claim in (head, other)}) == 1
