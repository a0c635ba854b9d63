"""A memo's words: none may be false or beyond checking, and some things must be said."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from iris_wot.credit.audit import Audit
from iris_wot.jobs.memo.checks import rules
from iris_wot.jobs.memo.checks.sentences import Checker
from iris_wot.jobs.memo.fields import Content
from iris_wot.reports.compliance.rules import quote
from iris_wot.reports.content import Finding

SUMMARY = "executive_summary"

_FLAGS = {
    "unverified": "is a beneficial owner who is not verified",
    "untraced": "has a stake behind it that cannot be traced to people",
    "circular": "is in a circle of holdings",
    "over_100": "is held for more than 100%",
    "no_owners": "has no declared owners",
}


def of_prose(checker: Checker, content: Content) -> Iterator[Finding]:
    told: dict[str, set[str]] = defaultdict(set)
    for place, text in content.prose():
        for reading in checker.read(text):
            told[place.partition(".")[0]] |= reading.told
            for claim in reading.claims:
                issue = f"{quote(claim.text)} {claim.reason}"
                if claim.verdict == "contradicted":
                    yield rules.CONTRADICTED.finding(place, issue, "Say what the deal gives, as the draft does.")
                elif claim.verdict == "unverifiable":
                    yield rules.UNVERIFIED.finding(place, issue, "State the fact in the draft's words, or cut it.")
    audit = checker.audit
    if content.verdict != audit.verdict:
        issue = f"The memo's verdict is {quote(content.verdict)}, and the policy's is {audit.verdict}."
        yield rules.VERDICT.finding("verdict", issue, "Restore it. A human decides the outcome by publishing or not.")
    if "verdict" not in told[SUMMARY]:
        fix = f"Write: The recommendation is to {audit.verdict.replace('_', ' ')}."
        yield rules.VERDICT.finding(SUMMARY, "The summary does not give the policy's verdict.", fix)
    yield from _breaches(audit, told)
    yield from _owners(audit, told)


def _breaches(audit: Audit, told: Mapping[str, set[str]]) -> Iterator[Finding]:
    for rule in audit.policy.rules:
        if (status := audit.base.statuses[rule.id]) == "pass":
            continue
        name, valued = f"{rule.name} ({rule.id})", audit.base.value(rule) is not None
        if not {f"is_{status}:{rule.id}", *[f"value:{rule.id}"] * valued} <= told[SUMMARY]:
            how = {"breach": "is breached", "severe": "is a severe breach"}.get(status, "cannot be assessed")
            issue = f"The summary does not say that {name} {how}{', with its value' * valued}."
            yield rules.BREACH.finding(SUMMARY, issue, "Say so, as the draft does.")
        if status != "cannot_assess" and f"remedy:{rule.id}" not in told["conditions"]:
            yield rules.REMEDY.finding("conditions", f"No condition cures {name}.", "Restore the one that code wrote.")


def _owners(audit: Audit, told: Mapping[str, set[str]]) -> Iterator[Finding]:
    findings = audit.holders.findings
    if len(findings) > rules.NAMED_FINDINGS and "findings" not in told[SUMMARY]:
        fix = f"Write: There are {len(findings)} KYC findings."
        yield rules.KYC.finding(SUMMARY, "The summary does not give the number of KYC findings.", fix)
    for kind, owner in findings:
        flag = f"listed:{owner}" if kind == "over_100" else f"flag:{kind}:{owner}"
        details = {"unverified": (f"stake:{owner}", f"kyc:{owner}"), "untraced": (f"untraced:{owner}",)}.get(kind, ())
        if len(findings) <= rules.NAMED_FINDINGS and flag not in told[SUMMARY]:
            issue = f"The summary does not say that {owner} {_FLAGS[kind]}."
            yield rules.KYC.finding(SUMMARY, issue, "Say so, as the draft does.")
        if not {flag, *details} <= told["kyc_red_flags"]:
            issue = f"No red flag says that {owner} {_FLAGS[kind]}, with the percentage and status."
            yield rules.KYC.finding("kyc_red_flags", issue, "Restore the one that code wrote.")
        if f"clear:{owner}" not in told["conditions"]:
            yield rules.KYC.finding("conditions", f"No condition names {owner}.", "Restore the one that code wrote.")
