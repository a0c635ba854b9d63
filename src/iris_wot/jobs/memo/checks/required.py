"""What a memo must say. Only a claim that holds says anything, whether it was typed or read from a writer's words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from iris_wot.credit.audit import Audit
from iris_wot.jobs.memo.checks import rules
from iris_wot.jobs.memo.claims import DEAL, keys_of
from iris_wot.jobs.memo.grammar.dialect import passes_judgement
from iris_wot.reports.claims.claim import BOUNDS
from iris_wot.reports.compliance import UnderReview
from iris_wot.reports.compliance.rules import AGREES, quote
from iris_wot.reports.content import Finding

SUMMARY = "executive_summary"

#: By field of the content, each claim's aspect, subject and state.
Told = Mapping[str, set[tuple[str, str, str]]]

_FLAGS = {
    "unverified": "is a beneficial owner who is not verified",
    "untraced": "has a stake behind it that cannot be traced to people",
    "circular": "is in a circle of holdings",
    "over_100": "is held for more than 100%",
    "no_owners": "has no declared owners",
}
_AS_DRAFT, _RESTORE = "Say so, as the draft does.", "Restore the one that code wrote."


def omissions(audit: Audit, review: UnderReview) -> Iterator[Finding]:
    told = _told(review)
    if ("verdict", DEAL, audit.verdict) not in told[SUMMARY]:
        fix = f"Write: The recommendation is to {audit.verdict.replace('_', ' ')}."
        yield rules.VERDICT.finding(SUMMARY, "The summary does not give the policy's verdict.", fix)
    yield from _breaches(audit, told)
    yield from _owners(audit, told)


def judgements(review: UnderReview) -> Iterator[Finding]:
    """Code cannot tell whether an opinion plays a breach down, so a reviewer must accept a model's."""
    for place, sentence in review.sentences:
        if sentence.commentary and sentence.by and sentence.by.kind == "model" and passes_judgement(sentence.text):
            issue = f"{quote(sentence.text)} speaks of a breach, a KYC status or the verdict, and is not proved."
            yield AGREES.finding(place, issue, "State it as a claim, or have a reviewer confirm it.")


def _told(review: UnderReview) -> Told:
    told: dict[str, set[tuple[str, str, str]]] = defaultdict(set)
    checker = review.material.checker(review.content.figures) if any(s.proved for _, s in review.sentences) else None
    for place, sentence in review.sentences:
        read = checker.sentences(sentence.text) if checker and sentence.proved else ()
        for claim in (*sentence.claims, *(claim for each in read for claim in each.typed)):
            keys = keys_of(claim)
            partial = claim.amount.relation in BOUNDS or (claim.aspect == "stake" and keys)
            if not partial and review.material.facts.judge(claim)[0] == "supported":
                state = "" if claim.aspect in ("kyc", "clear") else keys.get("is", "")
                told[place.partition(".")[0]].add((claim.aspect or "", claim.metric, state))
    return told


def _breaches(audit: Audit, told: Told) -> Iterator[Finding]:
    for rule in audit.policy.rules:
        if (status := audit.base.statuses[rule.id]) == "pass":
            continue
        name, valued = f"{rule.name} ({rule.id})", audit.base.value(rule) is not None
        if not {("status", rule.id, status), *[("value", rule.id, "")] * valued} <= told[SUMMARY]:
            how = {"breach": "is breached", "severe": "is a severe breach"}.get(status, "cannot be assessed")
            issue = f"The summary does not say that {name} {how}{', with its value' * valued}."
            yield rules.BREACH.finding(SUMMARY, issue, _AS_DRAFT)
        cures = {(aspect, rule.id, "") for aspect in ("remedy", "no_remedy", "provide")}
        if not told["conditions"] & {*cures, ("status", rule.id, "cannot_assess")}:
            yield rules.REMEDY.finding("conditions", f"No condition cures {name}.", _RESTORE)


def _owners(audit: Audit, told: Told) -> Iterator[Finding]:
    findings = audit.holders.findings
    if len(findings) > rules.NAMED_FINDINGS and ("count", "findings", "") not in told[SUMMARY]:
        fix = f"Write: There are {len(findings)} KYC findings."
        yield rules.KYC.finding(SUMMARY, "The summary does not give the number of KYC findings.", fix)
    for kind, owner in findings:
        ways = {
            "unverified": {("verified", owner, "no"), ("kyc", owner, "")},
            "untraced": {("untraced", owner, "")},
            "over_100": {("listed", owner, "")},
        }.get(kind, {("flag", owner, kind)})
        details = {("stake", owner, ""), ("kyc", owner, "")} if kind == "unverified" else set()
        if len(findings) <= rules.NAMED_FINDINGS and not ways & told[SUMMARY]:
            yield rules.KYC.finding(SUMMARY, f"The summary does not say that {owner} {_FLAGS[kind]}.", _AS_DRAFT)
        if not (ways & told["kyc_red_flags"] and details <= told["kyc_red_flags"]):
            issue = f"No red flag says that {owner} {_FLAGS[kind]}, with the percentage and status."
            yield rules.KYC.finding("kyc_red_flags", issue, _RESTORE)
        if ("clear", owner, "") not in told["conditions"]:
            yield rules.KYC.finding("conditions", f"No condition names {owner}.", _RESTORE)
