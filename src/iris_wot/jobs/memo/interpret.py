"""From a deal, or a question that names a stored one, to a memo's `parsed_query`. No model has a say in it."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from iris_wot.credit.assessment import Case
from iris_wot.credit.deal import Deal, receive_deal
from iris_wot.credit.stored import DEALS_FOLDER, Stored, policy_of, stored_deals
from iris_wot.errors import Invalid
from iris_wot.jobs.memo.fields import ParsedQuery
from iris_wot.wot.agent.desk import Desk, Stop

MAX_CHOICES = 8
#: A longer question is refused once this module is done with it.
_MAX_WILL = 2_000

_NO_RIGHT = "Asking for the bank's stored deals takes the right `deals`. Ask IRIS's operator for it, or send the deal."

_MEMO = re.compile(r"\b(credit (memo|memorandum|paper)s?|underwrite|(note|memo|dossier) de credit)\b")
#: Beside a deal's name these ask for a memo too. Alone they do not: "a memo on deposits" is a report.
_HINT = re.compile(r"\b(memo|memorandum|deal|lend|loan|approve|assess|acquisition|finance|dossier|preter)\b")
_IDLE = re.compile(
    "a|about|acquire|acquisition|an|and|approve|assess|by|can|could|create|credit|deal|do|draft|finance|financing|for"
    "|generate|get|give|i|is|lend|like|loan|make|me|memos?|memorandum|need|note|of|on|our|paper|please|prepare|produce"
    "|review|run|s|should|show|thanks|the|to|underwrite|underwriting|us|want|we|would|write|you"
    "|d|de|dossier|du|fais|faites|l|la|les?|moi|par|pour|preparez?|preter|redigez?|sur|une?"
)


def accept(document: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The will and inputs of a run on a deal that came with the request."""
    deal = receive_deal(document, "The deal")
    return will_of(deal), {"deal": deal.model_dump(mode="json")}


def papers(
    home: Path, will: str, inputs: Mapping[str, Any], *, scoped: bool = False, granted: bool = False
) -> dict[str, Any] | None:
    """The case to assess, or why there is none; None if no memo is asked for.

    It is fixed when the run is accepted, so that every lap, on any machine, meets the same policy. Unless the
    right to the home's deals is `granted`, their folder is never opened, so no answer can depend on it. An answer that
    tells of them is marked `stored`, which limits who sees the run.
    """
    if "deal" in inputs:
        deal = Deal.model_validate(inputs["deal"])
        return _case(home, deal, False, "" if will == will_of(deal) else will) | {"stored": False}
    words = _words(will[:_MAX_WILL])
    earlier = inputs.get("follows") or {}
    answers = earlier.get("state") == "needs_input" and _MEMO.search(_words(earlier["question"]))
    asked = bool(_MEMO.search(words) or answers)
    # A deal belongs to no branch, so no scope covers the demo bank's.
    shelf = stored_deals(home if granted else None, demo=inputs.get("catalog") == "demo" and (granted or not scoped))
    if not (granted or shelf):
        return _stop("denied", _NO_RIGHT) if asked else None
    named, whole = _named(words, shelf)
    unread = [word for word in _without(words, named).split() if not _IDLE.fullmatch(word)]
    if not (asked or (named and not unread and (whole or _HINT.search(words)))):
        return None
    if len(named) == 1 and not unread:
        if named[0].deal is None:
            raise Invalid(named[0].fault)
        return _case(home, named[0].deal, named[0].synthetic, "") | {"stored": not named[0].synthetic}
    if answers and unread and not _MEMO.search(words):
        return None  # the user has moved on
    choices = [f"Credit memo for {_label(each, shelf)}" for each in (named or shelf)[:MAX_CHOICES]]
    if len(named) == 1:
        reason = f"A memo takes its deal as it is stored, so it cannot act on: {' '.join(unread)[:200]}."
    else:
        reason = "Which deal?" if named or not unread else "No deal that you may ask for has that name."
    how = f"To assess another, send its file, or keep it in the home's {DEALS_FOLDER} folder."
    stop = _stop("needs_input" if choices else "unsupported", f"{reason} {how if granted else _NO_RIGHT}", choices)
    return stop | {"stored": not all(each.synthetic for each in shelf)}


async def recognise(desk: Desk) -> ParsedQuery | None:
    if (credit := desk.inputs.get("credit")) is None:
        return None
    if stop := credit.get("stop"):
        raise Stop(stop["outcome"], stop["reason"], tuple(stop["choices"]))
    case = Case.model_validate(credit["case"])
    unread = ("The words that came with the deal change none of its figures.",) if credit["beside"] else ()
    reading = f"{will_of(case.deal)}, under {case.policy.name}, version {case.policy.version}"
    return ParsedQuery(borrower=case.deal.borrower, reading=reading, assumptions=unread)


def case_of(desk: Desk) -> Case:
    """As the run was given it."""
    return Case.model_validate(desk.inputs["credit"]["case"])


def will_of(deal: Deal) -> str:
    return f"Credit memo for {deal.borrower}" + (f", to acquire {deal.target}" if deal.target else "")


def _case(home: Path, deal: Deal, synthetic: bool, beside: str) -> dict[str, Any]:
    policy, example = policy_of(home)
    case = Case(deal=deal, policy=policy, example_policy=example, synthetic=synthetic)
    return {"case": case.model_dump(mode="json"), "beside": bool(beside)}


def _stop(outcome: str, reason: str, choices: list[str] | None = None) -> dict[str, Any]:
    return {"stop": {"outcome": outcome, "reason": reason, "choices": choices or []}}


def _words(text: str) -> str:
    bare = "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))
    return " ".join(re.findall(r"[^\W_]+", bare))


def _names(stored: Stored) -> list[str]:
    parties = (stored.deal.borrower, stored.deal.target or "") if stored.deal else ()
    return [name for name in map(_words, (stored.name, *parties)) if name]


def _named(words: str, shelf: list[Stored]) -> tuple[list[Stored], bool]:
    """The deals that account for the most words, among those named whole if any is, and whether one is."""
    telling = {word for word in words.split() if not _IDLE.fullmatch(word)}
    whole = [each for each in shelf if any(f" {name} " in f" {words} " for name in _names(each))]
    scores = [(len(telling & set(" ".join(_names(each)).split())), each) for each in whole or shelf]
    best = max((score for score, _ in scores), default=0)
    if len(whole) > 1 and best < len(telling):
        return whole, True
    named = [each for score, each in scores if score == best and (best or whole)]
    # A file's own name settles it between two deals of one borrower.
    return [each for each in named if set(_words(each.name).split()) == telling] or named, bool(whole)


def _without(words: str, named: list[Stored]) -> str:
    known = {word for each in named for name in _names(each) for word in name.split()}
    return " ".join(word for word in words.split() if word not in known)


def _label(stored: Stored, shelf: list[Stored]) -> str:
    borrowers = [each.deal.borrower for each in shelf if each.deal]
    return stored.deal.borrower if stored.deal and borrowers.count(stored.deal.borrower) == 1 else stored.name
