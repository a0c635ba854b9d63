"""The claim checker's word on a sentence, number by number."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from iris_wot.jobs.tieout.basis import Basis
from iris_wot.jobs.tieout.engine.answers import Answers
from iris_wot.jobs.tieout.engine.judging import Outcome
from iris_wot.language.numbers import Amount
from iris_wot.reports.claims import Checker
from iris_wot.reports.claims.checker import MAX_TEXT, Checked
from iris_wot.reports.claims.claim import Claim, Unverifiable, whole
from iris_wot.reports.claims.facts import Facts
from iris_wot.reports.claims.reasons import decimal, describe, show
from iris_wot.warehouse.catalog import Language


def checked_by(checker: Checker, text: str) -> dict[str, Checked]:
    """By the text of each sentence."""
    return {each.text: each for each in checker.sentences(text)} if len(text) <= MAX_TEXT else {}


def is_proved(checked: Checked | None) -> bool:
    claims = checked.claims if checked and not checked.citations else ()
    return bool(claims) and all(each.verdict == "supported" for each in claims)


def outcomes(checker: Checker, checked: Checked, amounts: Sequence[Amount | None]) -> Iterator[Outcome | None]:
    """For each number: proved, or differing where it is what the sentence is contradicted for."""
    facts, contradicted = checker.facts, any(each.verdict == "contradicted" for each in checked.claims)
    for at, amount in enumerate(amounts):
        own = [claim for claim in checked.typed if amount and _states(claim, amount) and not claim.each]
        alike = [place for place, each in enumerate(amounts) if each == amount]
        own = [own[alike.index(at)]] if len(own) == len(alike) else own
        wrong = (
            own
            and len(alike) == 1
            and all(facts.judge(claim)[0] == "contradicted" and not claim.negated for claim in own)
        )
        if is_proved(checked):
            yield replace(_measured(facts, own[0], amount) if own else Outcome(), status="proved")
        elif contradicted and wrong and (found := _measured(facts, own[0], amount)).basis:
            yield replace(found, status="differs")
        else:
            yield None


class Prover:
    """Proves a sentence whose numbers are all tied, from the answers that they are tied to."""

    def __init__(self, answers: Answers, language: Language) -> None:
        self._answers, self._language, self._checkers = answers, language, dict[tuple[int, ...], Checker]()

    def proves(self, text: str, bases: Sequence[Basis]) -> bool:
        answers = self._answers
        places = list(dict.fromkeys(basis.parts[0] for basis in bases if basis.parts))
        if not places or len(text) > MAX_TEXT:
            return False
        # The latest period is the one that goes without saying, and each part has the one before it.
        latest = max(answers.parts[at].summary.current.period.end for at in places)
        own = tuple(at for at in places if answers.parts[at].summary.current.period.end == latest)
        if answers.narrowed.intersection(own):
            return False
        if own not in self._checkers:
            facts = Facts(
                [(answers.parts[at].query, answers.parts[at].summary) for at in own], answers.catalog.currency
            )
            self._checkers[own] = Checker.of(facts, (), self._language)
        return all(map(is_proved, self._checkers[own].sentences(text)))


def _states(claim: Claim, amount: Amount) -> bool:
    return abs(claim.amount.value) == abs(amount.value) and claim.amount.step == amount.step


def _measured(facts: Facts, claim: Claim, amount: Amount | None) -> Outcome:
    try:
        found = facts.measure(claim)
        if claim.aspect:
            value, what, basis = (
                Fraction(decimal(found.value)),
                found.what,
                Basis(op="given", given=decimal(found.value)),
            )
        else:
            evaluator = facts.evaluators[claim.part]
            other = evaluator.other(claim) if claim.kind in ("gap", "share_gap", "growth", "ratio") else claim.against
            value, what = found.value, describe(claim, other, evaluator.cells)
            basis = Basis(op="claim", claim=replace(claim, amount=whole(0), figure=None))
    except Unverifiable:
        return Outcome()
    shown = show(value, found.unit, facts.currency, amount)
    return Outcome(reading=what, basis=basis, value=value, unit=found.unit, shown=shown)
