"""A pack's own claims into words. dialect.py reads every one of these sentences."""

from collections.abc import Sequence

from iris_wot.jobs.pack.agenda import Agenda
from iris_wot.jobs.pack.claims import STATUSES, about_limit, key_of, limit_of, tally
from iris_wot.jobs.pack.phrases import phrases
from iris_wot.reports.claims.claim import Claim
from iris_wot.reports.claims.wording import Phrased, Wording
from iris_wot.reports.claims.wording.taking import Taking


def word(agenda: Agenda, claims: Sequence[Claim], wording: Wording) -> Phrased | None:
    taking, aspect, at = Taking(claims), claims[0].aspect or "", limit_of(agenda, claims[0])
    if aspect in ("breaches", "known_breaches"):
        ways = _tally(agenda, aspect, taking, wording)
    elif aspect in STATUSES and at is not None and taking.fact(about_limit(agenda, aspect, at)):
        ways = _status(agenda, at, claims, taking, wording)
    else:
        return None
    return Phrased(taking.taken, ways) if ways else None


def _tally(agenda: Agenda, aspect: str, taking: Taking, wording: Wording) -> list[str]:
    say, known = phrases(agenda.language), aspect == "known_breaches"
    if not (found := taking.figures(tally(agenda, aspect))):
        return []
    if not (count := found[0].amount.value):
        return [say["none_known" if known else "none_breached"]]
    if not (everything := taking.figures(tally(agenda, "limits"))):
        return []
    words = say["at_least"] * known + say["one_breached" if count == 1 else "breached"]
    return [words.format(count=wording.cited(found[0]), all=wording.cited(everything[0]))]


def _status(agenda: Agenda, at: int, claims: Sequence[Claim], taking: Taking, wording: Wording) -> list[str]:
    say, limit, status = phrases(agenda.language), agenda.limits[at], claims[0].aspect

    def figures(*aspects: str) -> list[str]:
        return [wording.cited(each) for each in taking.figures(*(about_limit(agenda, name, at) for name in aspects))]

    head = say[f"says_{status}"].format(name=limit.name)
    if status == "unknown" or not (both := (exact := figures("value", "limit")) or figures("floor", "limit")):
        return [head]
    (value, bound), part = both, wording.parts[limit.part]
    for group in filter(None, (key_of(claim, "group") for claim in claims if part.summary.dimensions)):
        if taking.fact(about_limit(agenda, "worst", at, group)):
            value += f" ({part.names.key(part.summary.dimensions[0], group)})"
            break
    slots = {"name": limit.name, "value": value + say["or_more"] * (not exact), "limit": bound}
    room = "".join(say["with_headroom"].format(room=each) for each in figures("headroom"))
    return [words + room for words in (head + say["against"].format_map(slots), say[f"at_{status}"].format_map(slots))]
