"""A pack's own claims. Each is about one limit, by its place in the file, or counts them all."""

from iris_wot.jobs.pack.agenda import Agenda
from iris_wot.reports.claims.claim import Claim, Key, Subject

STATUSES = ("breach", "watch", "within", "unknown")
TALLIES = ("breaches", "known_breaches", "limits")

PURPOSE = """\
This is a committee pack, or an overview, which has no limits and leads with what moved most for the worse. \
Its executive summary is the key messages, one short paragraph each, the limits first. Every \
breach must be among them. Each section is about its own part, has one chart, and opens in a way of its own."""

GUIDE = """\
Claims about a limit have the kind `value`, an `aspect`, and the `metric`, `part` and `of` that are listed with it. \
State its status: `breach`, `watch`, `within` or `unknown`. That may share its sentence with `value` and `limit` \
together (`floor` for `value` where a withheld group could raise it), and then `headroom`, and `worst` with the key \
`group`. In part 0, `breaches` with `limits` counts them; use `known_breaches` if any limit is `unknown` or withheld. \
An overview of some groups lists a part as `whole`: give a total of that part with the aspect `whole`."""


def about_limit(agenda: Agenda, aspect: str, at: int, group: str | None = None) -> Claim:
    part = agenda.limits[at].part
    keys = (*([] if group is None else [Key("group", (group,))]), Key("limit", (str(at),)))
    return Claim("value", agenda.queries[part].metrics[0], of=Subject(keys), part=part, aspect=aspect)


def tally(agenda: Agenda, aspect: str) -> Claim:
    return Claim("value", agenda.queries[0].metrics[0], aspect=aspect)


def key_of(claim: Claim, name: str) -> str | None:
    return next(iter(key.values), None) if (key := claim.of.key(name)) else None


def limit_of(agenda: Agenda, claim: Claim) -> int | None:
    """None unless it is about one of the pack's limits, with that limit's metric and part."""
    if (at := {str(at): at for at in range(len(agenda.limits))}.get(key_of(claim, "limit") or "")) is None:
        return None
    wanted = about_limit(agenda, "", at, key_of(claim, "group") if claim.aspect == "worst" else None)
    return at if (claim.metric, claim.part, claim.of) == (wanted.metric, wanted.part, wanted.of) else None
