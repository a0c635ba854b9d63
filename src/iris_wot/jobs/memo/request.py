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
from iris_wot.jobs.memo.words import Words
from iris_wot.warehouse.catalog import Language
from iris_wot.wot.agent.desk import Desk, Stop

MAX_CHOICES = 8
#: A longer question is refused once this module is done with it.
_MAX_WILL = 2_000

_MEMO = re.compile(r"\b(credit (memo|memorandum|paper)s?|underwrite|(note|memo|dossier) de credit)\b")
#: Beside a deal's name these ask for a memo too. Alone they do not: "a memo on deposits" is a report.
_HINT = re.compile(r"\b(memo|memorandum|deal|lend|loan|approve|assess|acquisition|finance|dossier|preter)\b")
_ENGLISH = re.compile(
    "about|acquire|an|and|approve|assess|by|can|could|create|deal|do|draft|financing|for|generate|get|give|i|is|lend"
    "|like|loan|make|need|of|our|paper|please|prepare|produce|review|run|should|show|thanks|the|to|underwrite"
    "|underwriting|us|want|we|would|write|you"
)
_FRENCH = re.compile(
    "acquerir|d|de|dossier|du|en|fais|faites|francais|l|la|les?|moi|par|pour|preparez|preter|redigez?|sur|une?|vue"
)
_IDLE = re.compile(f"{_ENGLISH.pattern}|{_FRENCH.pattern}|a|acquisition|credit|finance|me|memos?|memorandum|note|on|s")


def accept(document: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The will and inputs of a run on a deal that came with the request."""
    deal = receive_deal(document, "The deal")
    return will_of(deal), {"deal": deal.model_dump(mode="json")}


def find_case(
    home: Path, will: str, inputs: Mapping[str, Any], *, scoped: bool = False, granted: bool = False
) -> dict[str, Any] | None:
    """The case to assess, or why there is none; None if no memo is asked for.

    It is fixed when the run is accepted, so that every lap, on any machine, meets the same policy. Unless the
    right to the home's deals is `granted`, their folder is never opened, so no answer can depend on it. An answer that
    tells of them is marked `stored`, which limits who sees the run.
    """
    if "deal" in inputs:
        deal = Deal.model_validate(inputs["deal"])
        language = _language(_without(_words(will[:_MAX_WILL]), [deal.borrower, deal.target or ""]))
        return _case(home, deal, False, "" if will == will_of(deal) else will, language) | {"stored": False}
    words = _words(will[:_MAX_WILL])
    earlier = inputs.get("follows") or {}
    answers = earlier.get("state") == "needs_input" and _MEMO.search(_words(earlier["question"]))
    asked = bool(_MEMO.search(words) or answers)
    # A deal belongs to no branch, so no scope covers the demo bank's.
    deals = stored_deals(home if granted else None, demo=inputs.get("catalog") == "demo" and (granted or not scoped))
    named, whole = _named(words, deals)
    rest = _without(words, [name for each in named for name in _names(each)])
    say = Words(_language(rest, _words(earlier["question"]) if answers else ""))
    if not (granted or deals):
        return _stop("denied", say("no_right")) if asked else None
    unread = [word for word in rest.split() if not _IDLE.fullmatch(word)]
    if not (asked or (named and not unread and (whole or _HINT.search(words)))):
        return None
    if len(named) == 1 and not unread:
        if named[0].deal is None:
            raise Invalid(named[0].fault)
        return _case(home, named[0].deal, named[0].synthetic, "", say.language) | {"stored": not named[0].synthetic}
    if answers and unread and not _MEMO.search(words):
        return None  # the user has moved on
    choices = [say("will", borrower=_label(each, deals)) for each in (named or deals)[:MAX_CHOICES]]
    if len(named) == 1:
        reason = say("as_stored", words=" ".join(unread)[:200])
    else:
        reason = say("which_deal" if named or not unread else "no_such_deal")
    how = say("another_deal", folder=DEALS_FOLDER) if granted else say("no_right")
    stop = _stop("needs_input" if choices else "unsupported", f"{reason} {how}", choices)
    return stop | {"stored": not all(each.synthetic for each in deals)}


def recognise(desk: Desk) -> ParsedQuery | None:
    if (credit := desk.inputs.get("credit")) is None:
        return None
    if stop := credit.get("stop"):
        raise Stop(stop["outcome"], stop["reason"], tuple(stop["choices"]))
    case, say = case_of(desk.inputs), Words(credit.get("language", "en"))
    policy = say("edition", name=case.policy.name, version=case.policy.version)
    return ParsedQuery(
        language=say.language,
        borrower=case.deal.borrower,
        reading=say("reading", will=will_of(case.deal, say.language), policy=policy),
        assumptions=(say("beside"),) if credit["beside"] else (),
    )


def case_of(inputs: Mapping[str, Any]) -> Case:
    """As the run was given it."""
    return Case.model_validate(inputs["credit"]["case"])


def will_of(deal: Deal, language: Language = "en") -> str:
    say = Words(language)
    return say("will", borrower=deal.borrower) + (say("will_target", target=deal.target) if deal.target else "")


def _case(home: Path, deal: Deal, synthetic: bool, beside: str, language: Language) -> dict[str, Any]:
    policy, example = policy_of(home)
    case = Case(deal=deal, policy=policy, example_policy=example, synthetic=synthetic)
    return {"case": case.model_dump(mode="json"), "beside": bool(beside), "language": language}


def _language(*questions: str) -> Language:
    """That of the first whose words tell. Names are left out of them, since `Groupe de la Loire` tells nothing."""
    for words in map(str.split, questions):
        if lead := sum(bool(_FRENCH.fullmatch(word)) - bool(_ENGLISH.fullmatch(word)) for word in words):
            return "fr" if lead > 0 else "en"
    return "en"


def _stop(outcome: str, reason: str, choices: list[str] | None = None) -> dict[str, Any]:
    return {"stop": {"outcome": outcome, "reason": reason, "choices": choices or []}}


def _words(text: str) -> str:
    bare = "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))
    return " ".join(re.findall(r"[^\W_]+", bare))


def _names(stored: Stored) -> list[str]:
    parties = (stored.deal.borrower, stored.deal.target or "") if stored.deal else ()
    return [name for name in map(_words, (stored.name, *parties)) if name]


def _named(words: str, deals: list[Stored]) -> tuple[list[Stored], bool]:
    """The deals that account for the most words, among those named whole if any is, and whether one is."""
    telling = {word for word in words.split() if not _IDLE.fullmatch(word)}
    whole = [each for each in deals if any(f" {name} " in f" {words} " for name in _names(each))]
    scores = [(len(telling & set(" ".join(_names(each)).split())), each) for each in whole or deals]
    best = max((score for score, _ in scores), default=0)
    if len(whole) > 1 and best < len(telling):
        return whole, True
    named = [each for score, each in scores if score == best and (best or whole)]
    # A file's own name settles it between two deals of one borrower.
    return [each for each in named if set(_words(each.name).split()) == telling] or named, bool(whole)


def _without(words: str, names: list[str]) -> str:
    """The words, less those of the names. `de` is a name's only within it."""
    for name in sorted(map(_words, names), key=len, reverse=True):
        words = f" {words} ".replace(f" {name} ", " ")
    known = {word for name in names for word in _words(name).split() if not _IDLE.fullmatch(word)}
    return " ".join(word for word in words.split() if word not in known)


def _label(stored: Stored, deals: list[Stored]) -> str:
    borrowers = [each.deal.borrower for each in deals if each.deal]
    return stored.deal.borrower if stored.deal and borrowers.count(stored.deal.borrower) == 1 else stored.name
