"""A memo's document."""

from iris_wot.credit.assessment import Assessment
from iris_wot.documents import digest
from iris_wot.jobs.memo.exhibits import Exhibits
from iris_wot.jobs.memo.fields import EXHIBITS, Content, ParsedQuery
from iris_wot.jobs.memo.tree import tree
from iris_wot.reports.content import Presentation
from iris_wot.reports.document import house
from iris_wot.reports.document.blocks import Block, Document, Entry, Heading, Items, KeyFigures, Masthead, Section, Tile
from iris_wot.reports.document.prose import AuthoredText
from iris_wot.reports.document.values import Line, Span, Tone
from iris_wot.reports.formats import Formats
from iris_wot.reports.nouns import capital
from iris_wot.reports.words import words
from iris_wot.wot.agent.desk import RULES

RESTRICTED = "Restricted"

_TONES: dict[str, Tone] = {"approve": "good", "approve_with_conditions": "warn", "decline": "bad"}
_EXAMPLE = "This deal is judged against the example policy that comes with IRIS, not a bank's own."
_REMEDIES = (
    "Each remedy is the least change to one amount that cures its own breach, with all else unchanged. Remedies may "
    "overlap, and a smaller facility needs other funds: assess the amended deal again."
)
_FIGURES = "Each reference in the text points to one of these figures, which code computed from the deal."


def lay_out(query: ParsedQuery, case: Assessment, content: Content, shown: Presentation) -> Document:
    deal, say, made = case.deal, words("en"), Exhibits(case)
    text = AuthoredText(content, "en", [deal.borrower, deal.target or "", *(owner.name for owner in case.owners)])
    ratios, downside = made.ratios(), made.downside()
    exhibits: dict[str, tuple[Block, ...]] = {
        "ratios": (ratios, made.headroom()),
        "ownership": (tree(made),),
        "downside": (downside,),
    }
    findings = [
        Section((*text.section(index), *(b for name in each.chart_columns for b in exhibits[name])), role="finding")
        for index, each in enumerate(content.sections)
    ]
    unplaced = (name for name in EXHIBITS if not any(name in each.chart_columns for each in content.sections))
    findings += [Section((Heading((capital(name),)), *exhibits[name]), role="finding") for name in unplaced]

    def points(field: str, title: str, id: str, note: str = "") -> list[Section]:
        items = tuple((text.prose(f"{field}.{at}", each),) for at, each in enumerate(getattr(content, field)))
        return [house.titled(title, Items(items), *house.note(note), id=id)] if items else []

    owed = "What would have to change" if case.verdict == "decline" else "Conditions"
    listed = house.figure_list(content, "en", lambda figure: made.value(figure.about))
    badges: list[tuple[str, Tone]] = [(RESTRICTED, "bad"), (say["synthetic"], "warn")]
    reworded = query.assumptions or not query.reading.startswith(shown.question)
    return Document(
        content.title,
        Formats("en", deal.currency),
        Masthead(
            "Credit committee",
            tuple(badges[: 1 + case.synthetic]),
            f"{case.policy.name}, version {case.policy.version}",
        ),
        head=(
            text.heading("title", content.title, level=1),
            *[house.asked(shown.question, "", query.assumptions, "en")] * bool(reworded),
        ),
        body=(
            KeyFigures(say["key_figures"], _tiles(made, content.verdict)),
            *house.caution([_EXAMPLE] * case.example_policy),
            house.titled(
                say["summary"], text.prose("executive_summary", content.executive_summary, "lead"), id="summary"
            ),
            *points("conditions", owed, "conditions", _REMEDIES if case.breaches else ""),
            *points("kyc_red_flags", "KYC red flags", "red-flags"),
            *findings,
            house.titled("The deal", made.amounts(), id="data", annex=True),
            *(house.titled(say["figures"], *house.note(_FIGURES), each, id="figures", annex=True) for each in listed),
            house.method(text, content.methodology_note, _method(made), "en"),
        ),
        foot=(house.provenance(shown, _origin(case, shown), (), "en"),),
        sheets=(ratios, made.remedies(), downside, *made.registers(), *listed),
    )


def _tiles(made: Exhibits, verdict: str) -> tuple[Tile, ...]:
    case, count = made.case, made.count
    severe = sum(breach.severe for breach in case.breaches)
    unknown = sum(ratio.status == "cannot_assess" for ratio in case.ratios)
    gravity: Line = (count("severe", severe) if severe else "None", " severe")
    gravity += ("; ", count("unknown", unknown), " cannot be assessed") * bool(unknown)
    breaches = Entry((count("breaches", len(case.breaches)), " of ", count("rules", len(case.ratios))))
    owners = ("Beneficial owners: ", count("beneficial", sum(owner.beneficial for owner in case.owners)))
    recommended = Entry((capital(verdict.replace("_", " ")),), tone=_TONES[case.verdict], spot={"place": "verdict"})
    return (
        Tile(
            ("Recommended verdict",), recommended, ("The policy recommends; the committee decides.",), style="verdict"
        ),
        Tile(("Breaches",), breaches, gravity),
        Tile(("KYC findings",), Entry((count("findings", len(case.kyc_findings)),)), owners),
    )


def _method(made: Exhibits) -> list[tuple[str, str]]:
    case, policy, say = made.case, made.case.policy, words("en")
    levels = "".join(
        f"{rule.name} {'under' if rule.at_least else 'over'} {made.value(f'severe:{rule.id}').text}. "
        for rule in policy.rules
        if rule.severe
    )
    stated = "The amounts, holdings and KYC statuses are as the deal states them. IRIS has not confirmed them."
    return [
        (
            "Verdict",
            f"One severe breach, or {policy.decline_at_breaches} of any kind, means decline. Otherwise any breach, "
            "KYC finding or rule that cannot be assessed means approve with conditions.",
        ),
        ("Severe", f"{levels}Any ratio to an EBITDA or a cash flow of 0 or less, which is not meaningful."),
        (
            "Beneficial owner",
            f"A person who holds {policy.beneficial_owner_from} or more, multiplied along chains and added across "
            f"them, or who controls (over {policy.control_over}) a company that does. A holding that closes a circle "
            "is not followed, so a stake through one is a lower bound.",
        ),
        (
            say["rounding"],
            f"Amounts are in {case.deal.currency}. Ratios are compared unrounded, and shown with the digits that it "
            "takes to see which side of a limit they fall on. A missing amount is never counted as zero.",
        ),
        ("Source", say["synthetic_note"] if case.synthetic else stated),
        (
            RESTRICTED,
            "This memo names a borrower and its owners. Share it only with those who need it for this decision.",
        ),
    ]


def _origin(case: Assessment, shown: Presentation) -> list[house.Pair]:
    digests = {"Deal digest": case.deal, "Policy digest": case.policy}
    return [
        *((name, (Span(digest(each.model_dump(mode="json")), "code"),)) for name, each in digests.items()),
        ("Verdict and figures", house.writer(RULES, "en")),
        (words("en")["report_content"], house.writer(shown.authors.get("report_content", RULES), "en")),
    ]
