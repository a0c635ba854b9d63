"""What must hold for a sentence to be proved, and for it to be contradicted."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from iris_wot.language.grammar import Unfit
from iris_wot.reports.claims.claim import Claim, Unverifiable, Verdict

Option = TypeVar("Option")
Judged = tuple[Verdict, str]


class Misfit(Unverifiable):
    """The words cannot mean this, as money cannot be a count. Another reading of them may stand."""


@dataclass(frozen=True)
class Every:
    """The sentence says all of these."""

    proofs: tuple["Proof", ...]


@dataclass(frozen=True)
class Either:
    """It may mean any of these. It is proved if all hold, and contradicted if none does."""

    proofs: tuple["Proof", ...]


@dataclass(frozen=True)
class Soft:
    """It may also mean something that is not checked, so it is never contradicted."""

    proof: "Proof"


@dataclass(frozen=True)
class Open:
    """The data cannot settle it."""

    reason: str


Proof = Claim | Every | Either | Soft | Open


def every(proofs: Iterable[Proof]) -> Proof:
    found = tuple(dict.fromkeys(proofs))
    return found[0] if len(found) == 1 else Every(found)


def either(options: Iterable[Option], prove: Callable[[Option], Proof]) -> Proof:
    """Raises `Misfit` if no option fits."""
    proofs: dict[Proof, None] = {}
    misfit = Misfit("It does not say which figure it means.")
    for option in options:
        try:
            proofs[prove(option)] = None
        except Misfit as why:
            misfit = why
        except Unfit:
            continue
        except Unverifiable as why:
            proofs[Open(str(why))] = None
    if not proofs:
        raise misfit
    return next(iter(proofs)) if len(proofs) == 1 else Either(tuple(proofs))


def softly(proof: Proof, soft: bool = True) -> Proof:
    return Soft(proof) if soft and not isinstance(proof, Soft) else proof


def verdicts(proof: Proof, judge: Callable[[Claim], Judged]) -> list[Judged]:
    """One for each thing that it says."""
    match proof:
        case Claim():
            return [judge(proof)]
        case Open():
            return [("unverifiable", proof.reason)]
        case Every():
            return [each for part in proof.proofs for each in verdicts(part, judge)]
        case Soft():
            return [_doubted(each) for each in verdicts(proof.proof, judge)]
    found = [verdicts(option, judge) for option in proof.proofs]
    if all(any(verdict == "contradicted" for verdict, _ in each) for each in found):
        return found[0]
    failing = (each for each in found if any(verdict != "supported" for verdict, _ in each))
    return [_doubted(each) for each in next(failing, found[0])]


def claims_of(proof: Proof) -> Iterator[Claim]:
    if isinstance(proof, Claim):
        yield proof
    elif not isinstance(proof, Open):
        for each in (proof.proof,) if isinstance(proof, Soft) else proof.proofs:
            yield from claims_of(each)


def _doubted(judged: Judged) -> Judged:
    if judged[0] != "contradicted":
        return judged
    return "unverifiable", f"It can be read in several ways, and on one it is false. {judged[1]}"
