"""A memo's document."""

from collections.abc import Iterable

from iris_wot.credit.assessment import Assessment
from iris_wot.documents import digest
from iris_wot.jobs.memo.claims import about
from iris_wot.jobs.memo.exhibits import Exhibits
from iris_wot.jobs.memo.fields import Content, ParsedQuery
from iris_wot.jobs.memo.figures import Figures
from iris_wot.jobs.memo.ownership_tree import ownership_tree
from iris_wot.reports.content import Presentation
from iris_wot.reports.document import house
from iris_wot.reports.document.blocks import Block, Document, Entry, Heading, Items, KeyFigures, Masthead, Section, Tile
from iris_wot.reports.document.prose import AuthoredText
from iris_wot.reports.document.values import Line, Span, Tone, filled
from iris_wot.reports.words import words
from iris_wot.wot.agent.desk import RULES

_TONES: dict[str, Tone] = {"approve": "good", "approve_with_conditions": "warn", "decline": "bad"}


def lay_out(
    query: ParsedQuery, case: Assessment, figures: Figures, names: Iterable[str], content: Content, shown: Presentation
) -> Document:
    """`names` are those that the text may hold."""
    language, made = query.language, Exhibits(case, figures)
    say, common, text = made.say, words(language), AuthoredText(content, language, names)
    ratios, downside = made.ratios(), made.downside()
    unplaced: dict[str, tuple[Block, ...]] = {
        "ratios": (ratios, made.headroom()),
        "ownership": (ownership_tree(made),),
        "downside": (downside,),
    }
    findings = [
        Section(
            (*text.section(at), *(b for name in each.chart_columns for b in unplaced.pop(name, ()))), role="finding"
        )
        for at, each in enumerate(content.sections)
    ]
    findings += [Section((Heading((say(f"exhibit.{name}"),)), *unplaced[name]), role="finding") for name in unplaced]

    def points(field: str, title: str, id: str, note: str = "") -> list[Section]:
        items = tuple((text.prose(f"{field}.{at}", each),) for at, each in enumerate(getattr(content, field)))
        return [house.titled(say(title), Items(items), *house.note(note), id=id)] if items else []

    owed = "to_change" if case.verdict == "decline" else "conditions"
    listed = house.figure_list(content, language, lambda figure: made.value(about(figure)))
    badges: list[tuple[str, Tone]] = [(say("restricted"), "bad"), (common["synthetic"], "warn")]
    edition = say("edition", name=case.policy.name, version=case.policy.version)
    reworded = query.assumptions or not query.reading.startswith(shown.question)
    summary, note = text.prose("executive_summary", content.executive_summary, "lead"), house.note(say("figures_note"))
    return Document(
        content.title,
        figures.formats,
        Masthead(say("committee"), tuple(badges[: 1 + case.synthetic]), edition),
        head=(
            text.heading("title", content.title, level=1),
            *[house.asked(shown.question, "", query.assumptions, language)] * bool(reworded),
        ),
        body=(
            KeyFigures(common["key_figures"], _tiles(made, content.verdict)),
            *house.caution([say("example_policy")] * case.example_policy),
            house.titled(common["summary"], summary, id="summary"),
            *points("conditions", owed, "conditions", say("remedies_note") if case.breaches else ""),
            *points("kyc_red_flags", "red_flags", "red-flags"),
            *findings,
            house.titled(say("the_deal"), made.amounts(), id="data", annex=True),
            *(house.titled(common["figures"], *note, each, id="figures", annex=True) for each in listed),
            house.method(text, content.methodology_note, _method(made), language),
        ),
        foot=(house.provenance(shown, _origin(made, shown), (), language),),
        sheets=(ratios, made.remedies(), downside, *made.registers(), *listed),
    )


def _tiles(made: Exhibits, verdict: str) -> tuple[Tile, ...]:
    case, count, say = made.case, made.count, made.say

    def counted(key: str, what: str, number: int) -> Line:
        return filled(say(key, count="{count}"), count=count(what, number))

    severe = sum(breach.severe for breach in case.breaches)
    unknown = sum(ratio.status == "cannot_assess" for ratio in case.ratios)
    gravity = counted("severe_count", "severe", severe) if severe else (say("none_severe"),)
    gravity += counted("unknown_count", "cannot_assess", unknown) * bool(unknown)
    breaches = Entry((count("breach", len(case.breaches)), say("out_of"), count("rules", len(case.ratios))))
    owners = counted("owner_count", "beneficial", sum(owner.beneficial for owner in case.owners))
    recommended = Entry((say.known("verdict", verdict),), tone=_TONES[case.verdict], spot={"place": "verdict"})
    return (
        Tile((say("recommended"),), recommended, (say("who_decides"),), style="verdict"),
        Tile((say("breaches"),), breaches, gravity),
        Tile((say("Findings"),), Entry((count("findings", len(case.kyc_findings)),)), owners),
    )


def _method(made: Exhibits) -> list[tuple[str, str]]:
    case, policy, say, common = made.case, made.case.policy, made.say, words(made.say.language)
    levels = "".join(
        say("severe_under" if r.at_least else "severe_over", name=say.name(r), level=made.value(f"severe:{r.id}").text)
        for r in policy.rules
        if r.severe
    )
    large, control = say.percent(policy.beneficial_owner_from), say.percent(policy.control_over)
    return [
        (say("Verdict"), say("method.verdict", count=policy.decline_at_breaches)),
        (say("Severe"), say("method.severe", levels=levels)),
        (say("Beneficial owner"), say("method.owner", large=large, control=control)),
        (common["rounding"], say("method.rounding", currency=case.deal.currency)),
        (say("Source"), common["synthetic_note"] if case.synthetic else say("method.source")),
        (say("restricted"), say("method.restricted")),
    ]


def _origin(made: Exhibits, shown: Presentation) -> list[house.Pair]:
    say, language = made.say, made.say.language
    digests = {"deal_digest": made.case.deal, "policy_digest": made.case.policy}
    return [
        *((say(key), (Span(digest(each.model_dump(mode="json")), "code"),)) for key, each in digests.items()),
        (say("verdict_by"), house.writer(RULES, language)),
        (words(language)["report_content"], house.writer(shown.authors.get("report_content", RULES), language)),
    ]
