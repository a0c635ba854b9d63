"""A memo's ownership diagram."""

from collections import defaultdict
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from iris_wot.credit.deal import VERIFIED
from iris_wot.credit.ownership import Link, Owner
from iris_wot.jobs.memo.claims import source
from iris_wot.jobs.memo.exhibits import Exhibits
from iris_wot.reports.document.blocks import Branch, Entry, Tree
from iris_wot.reports.document.values import Line, Status, Tone, joined

#: Deeper holdings are drawn at this depth, and say whom they hold.
MAX_INDENT = 6


def ownership_tree(made: Exhibits) -> Tree:
    case, say, borrower = made.case, made.say, made.case.deal.borrower
    notes = (say("tree_note") + say("unlinked", names=", ".join(case.unlinked)) * bool(case.unlinked),)
    caption, head = say("tree_caption", borrower=borrower), (say("Stake"), say("KYC"))
    return Tree(caption, _cut(borrower, 52), head, tuple(_branches(made)), notes)


def _branches(made: Exhibits) -> list[Branch]:
    """Depth first from the borrower. A company that comes up again is not opened again."""
    case, say = made.case, made.say
    owners, borrower = {owner.name: owner for owner in case.owners}, case.deal.borrower
    register: dict[str, list[Link]] = defaultdict(list)
    for each in case.links:
        register[each.of].append(each)
    faults = defaultdict(list)
    for finding in case.kyc_findings:
        faults[finding.owner].append(finding.kind)

    def below(company: str, rails: tuple[bool, ...]) -> list[tuple[Link | None, Branch]]:
        rows: list[tuple[Link | None, str, Decimal | Fraction]] = [(k, k.holder, k.percent) for k in register[company]]
        if (left := Fraction(100) - sum(Fraction(link.percent) for link in register[company])) > 0:
            rows.append((None, say("no_holder"), left))
        deep = len(rails) >= MAX_INDENT
        tone: Tone = "bad" if {"untraced", "no_owners"} & {*faults[company], *faults[borrower]} else "muted"
        remark, found = Entry((say.of(company),) * deep, tone=tone), []
        for n, (link, name, percent) in enumerate(rows, 1):
            own = (*rails[: MAX_INDENT - 1], n < len(rows) or (deep and rails[-1]))
            holds = made.figures.stake(Fraction(percent) / 100)
            found.append((link, Branch(name, _cut(name, 46 - 3 * len(own)), own, holds, Entry(()), remark)))
        return found[::-1]

    drawn, opened, stack = [], {borrower}, below(borrower, ())
    while stack:
        link, branch = stack.pop()
        if link is None:
            line = joined([branch.remark.line, (say("leads_nowhere"),)], ", ")
            drawn.append(replace(branch, remark=replace(branch.remark, line=line)))
            continue
        owner = owners.get(link.holder)
        company = owner is None or owner.kind == "company"
        opens = company and not link.circular and link.holder not in opened
        if opens:
            opened.add(link.holder)
            stack += below(link.holder, branch.rails)
        notes = [
            *[say("closes_circle")] * link.circular,
            *[say("over_100")] * (opens and "over_100" in faults[link.holder]),
            *[say("opened_above")] * (company and not opens and not link.circular),
            *([say("by_control" if owner.controls else "beneficial")] if owner and owner.beneficial else []),
        ]
        verified = bool(owner and owner.beneficial and owner.status == VERIFIED)
        tone: Tone = "bad" if faults[link.holder] else "good" if verified else ""
        remark = Entry(joined([_kyc(made, owner), branch.remark.line, *((note,) for note in notes)], ", "), tone=tone)
        drawn.append(replace(branch, value=_stake(made, owner), remark=remark, rounded=not company, opens=opens))
    return drawn


def _kyc(made: Exhibits, owner: Owner | None) -> Line:
    if not (owner and owner.status):
        return ()
    return (Status(made.say.known("kyc", owner.status), "", source(f"kyc:{owner.name}", owner.status)),)


def _stake(made: Exhibits, owner: Owner | None) -> Entry:
    if owner is None:
        return Entry(())
    about = f"stake:{owner.name}"
    return Entry((made.say.percent("<0.01%") if owner.percent * 100 < 1 else made.value(about),), spot={"fact": about})


def _cut(name: str, width: int) -> str:
    # Long names often differ only in how they end.
    return name if len(name) <= width else f"{name[: width - 11]}…{name[-10:]}"
