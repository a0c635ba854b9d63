"""The facts of a deal that are so or not."""

from iris_wot.credit.audit import Audit, Financials, Shareholders
from iris_wot.credit.deal import TERMS, VERIFIED
from iris_wot.credit.policy import Rule
from iris_wot.credit.written import identity
from iris_wot.reports.claims.claim import Unverifiable

#: Whether it is so, and what is.
Truth = tuple[bool, str]

_STATES = {"pass": "passes", "breach": "is breached", "severe": "is severely breached"}


def truth_of(audit: Audit, books: Financials, aspect: str, subject: str, keys: dict[str, str]) -> Truth | None:
    """None if the aspect is no such fact of that subject."""
    rule = audit.rules.get(subject)
    return (
        _of_deal(audit, books, aspect, subject, keys)
        or (_of_rule(books, rule, aspect, keys) if rule else None)
        or _of_owner(audit.holders, aspect, subject, keys)
    )


def has_status(books: Financials, rule: Rule, said: str) -> bool:
    status, valueless = books.statuses[rule.id], books.value(rule) is None
    return {
        "breach": status in ("breach", "severe"),
        "not_severe": status in ("breach", "pass"),
        "not_meaningful": valueless and status != "cannot_assess",
        "not_applicable": valueless and status == "pass",
    }.get(said, status == said)


def _of_deal(audit: Audit, books: Financials, aspect: str, subject: str, keys: dict[str, str]) -> Truth | None:
    deal, holders, said = audit.deal, audit.holders, keys.get("is", "")
    flagged = any(owner == subject for _, owner in holders.findings)
    match aspect:
        case "remark":
            raise Unverifiable("Part of it is an opinion, or of something that the deal does not have.")
        case "verdict":
            return said == audit.verdict, f"The policy's verdict is to {audit.verdict.replace('_', ' ')}."
        case "request":
            holds = subject == deal.borrower and (
                "target" not in keys or identity(keys["target"]) == identity(deal.target or "")
            )
            return holds, f"The borrower is {deal.borrower}, and the target is {deal.target or 'not named'}."
        case "every_rule" | "some_rule":
            found = [has_status(books, rule, said) for rule in audit.policy.rules]
            told = f"The number of rules with the status {said} is {sum(found)}, of {len(found)}."
            return all(found) if aspect == "every_rule" else any(found), told
        case "all_clear":
            told = f"KYC findings: {len(holders.findings)}. KYC is {'clear' if holders.clear else 'not clear'}."
            return holders.clear if said == "kyc" else not holders.findings, told
        case "missing" if subject in TERMS:
            return subject not in books.amounts, f"The deal {'gives' if subject in books.amounts else 'lacks'} it."
        case "blocks":
            holds = audit.verdict != "approve" and (flagged or books.statuses.get(subject, "pass") != "pass")
            return holds, f"That {'stands' if holds else 'does not stand'} in the way of approval."
        case "clear":
            fair = keys.get("before", "drawdown") == "drawdown"
            return flagged and fair, f"{subject} is {'a' if flagged else 'no'} KYC finding."
    return None


def _of_rule(books: Financials, rule: Rule, aspect: str, keys: dict[str, str]) -> Truth | None:
    said, status = keys.get("is", ""), books.statuses[rule.id]
    match aspect:
        case "status":
            return has_status(
                books, rule, said
            ), f"{rule.name} ({rule.id}) {_STATES.get(status, 'cannot be assessed')}."
        case "bound":
            bound = "minimum" if rule.at_least else "maximum"
            return said == bound, f"{rule.id} sets a {bound}."
        case "no_remedy":
            curable = books.curable(rule)
            return status != "pass" and not curable, f"{'A' if curable else 'No'} change to one amount cures it."
        case "provide":
            lacking = {term for term in rule.terms if term not in books.amounts}
            holds = bool(lacking) and lacking == set(keys.get("amounts", "").split())
            return holds, f"It lacks: {', '.join(sorted(lacking)) or 'nothing'}."
    return None


def _of_owner(holders: Shareholders, aspect: str, name: str, keys: dict[str, str]) -> Truth | None:
    said = keys.get("is", "")
    if aspect in ("verified", "kyc", "beneficial") and name not in holders.people:
        raise Unverifiable("Only a person whom the deal lists has a KYC status, or can be a beneficial owner.")
    match aspect:
        case "verified" | "kyc":
            status = holders.status(name)
            holds = identity(said) == identity(status) if aspect == "kyc" else (status == VERIFIED) == (said == "yes")
            return holds, f"The KYC status of {name} is {status}."
        case "beneficial":
            real = holders.beneficial(name)
            return real == (said == "yes"), f"{name} is {'a' if real else 'no'} beneficial owner."
        case "controls":
            company = keys.get("company", holders.borrower)
            holds = holders.controls(name, company)
            return holds, f"{name} {'controls' if holds else 'does not control'} {company}."
        case "flag":
            holds = (said, name) in holders.findings
            return holds, f"The holdings {'show' if holds else 'do not show'} that."
    return None
