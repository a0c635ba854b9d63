"""Breakdowns, by a dimension or over time. An `axis` is either."""

from iris_wot.language.grammar import Match
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.grammar.rules import joined, phrasing, rule, words
from iris_wot.questions.request import Request, Span, signed
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import MONTHS, Grain, containing


def stepping(grain: Grain) -> Request:
    return Request(axes=(PERIOD,), grain=grain)


words("by", en="by, according to", fr="par, selon, en fonction {de|du|des}, suivant")
words("by", Request(roles=frozenset({("per", "")})), en="per")
words(
    "split",
    en="split{| out| up}, {broken|break it|break that|break this|break them} {down|out|up}, grouped, segmented, "
    "sliced, cut, divided, distributed, spread, {split|group|slice} {it|that|this|them}, {|a |with a }breakdown, "
    "group, disaggregated, shown, listed, categori{s|z}ed, bucketed, itemi{s|z}ed, organi{s|z}ed, arranged, "
    "laid out, totalled, summed, rolled up",
    fr="{ventilé|réparti|détaillé|croisé|regroupé|décomposé}{|e|s|es}, ventilation, répartition, "
    "{ventile|détaille}{r|z}",
)
words(
    "stepwise",
    stepping("year"),
    en="from one year to the next, year after year",
    fr="année après année, de une année {sur|à} le autre",
)
words(
    "stepwise",
    stepping("month")._replace(signs=frozenset({"stepped"})),
    en="month {on|over} month, mom, from one month to the next",
    fr="mois après mois, de un mois {sur|à} le autre",
)
words(
    "stepwise",
    stepping("quarter")._replace(signs=frozenset({"stepped"})),
    en="quarter {on|over} quarter, qoq, from one quarter to the next",
    fr="trimestre après trimestre, de un trimestre {sur|à} le autre",
)
words("stepwise", signed("yearly"), en="year {on|over} year, yoy", fr="sur un an, en glissement annuel")
words("adjunct", stepping("year"), en="{over|through|across} the years", fr="au fil des {ans|années}")


@rule(
    "axis",
    "<dimension>",
    en="(different | various | individual) <dimension> | <party> ['s] <dimension> | <dimension> of [the] <party>",
)
def a_dimension(m: Match, dimension: Axis) -> Request:
    """region"""
    return Request(axes=(dimension.name,))


@rule("axis", "<grain>", en="<kind_of_year> | calendar <grain> | <grain> end")
def a_step(m: Match, grain: Grain = "year", kind_of_year: bool | None = None) -> Request | None:
    """quarter | calendar year"""
    if [token.text for token in m.tokens[m.end : m.end + 2]] == ["to", "date"] and m.tokens[m.start - 1].text == ",":
        return None  # `by stage, year to date`
    calendar = kind_of_year is False or m.tokens[m.start].text == "calendar"
    if calendar and grain != "month" and m.world.catalog.fiscal_year_start != 1:
        return None
    return joined(m, stepping(grain), signed("end") if m.tokens[m.end - 1].text == "end" else None)


phrasing(
    "axes",
    "several_axes",
    "region and duration | region x gender",
    "[<det>] <axis> [(, | [,] <and> | x | × | /) [<by>] <axes>]",
    en="[<det>] <axis> [,] ([and] then [<by>] | and , within that , <by>) <axes> | both <axes>",
    fr="<axis> [,] puis <by> <axes>",
)


@rule(
    "breakdown",
    "[further] [<split>] <by> [<each>] <axes>",
    en="<split> (across | between | among | over | into) <axes>"
    " | (one | a) (row | line | figure) (per | for each) <axes>"
    " | (at | on) [the | a] <axes:axis> (level | basis) | one <axes:axis> at a time",
    fr="(un | une) (ligne | chiffre) par <axes> | au niveau <of> <axes>",
)
def by_some_axes(m: Match, axes: Request, by: Request | None = None) -> Request | None:
    """by region | broken down by duration

    `Per borrower` is an average, and no list of them.
    """
    if by and any(name != PERIOD and m.world.catalog.dimensions[name].personal for name in axes.axes):
        return None
    return joined(m, by, axes._replace(within=axes.axes) if by else axes)


@rule(
    "breakdown",
    "[<at> | <of> | to | from] <each> [of the | combination of] <axes> [combination | pair]",
    en="within <axes>",
)
def in_each_group(m: Match, axes: Request) -> Request:
    """for each year"""
    return axes._replace(within=axes.axes)


@rule(
    "breakdown",
    en="(across | between | among) [<det>] [different | various] <dimension>"
    " | (for | in) [<det>] (different | various | individual) <dimension>",
    fr="entre [<det>] <dimension>",
)
def across_groups(m: Match, dimension: Axis) -> Request | None:
    """across the regions"""
    return Request(axes=(dimension.name,)) if dimension.plural else None


phrasing(
    "adjunct",
    "and_within_each",
    "by region and, for each region, by status",
    en="<breakdown> [,] and [then] [,] (<breakdown> | within (each | that)) [,] <breakdown>",
)


@rule("breakdown", en="across <axes>")
def across_two(m: Match, axes: Request) -> Request | None:
    """across region and duration"""
    return axes if len(axes.axes) > 1 else None


phrasing(
    "breakdown",
    "one_against_another",
    "regions against loan status",
    en="<axis> (crossed (with | by) | against | vs | versus) <axis> | [<split>] two ways [,] <by> <axes>",
    fr="en croisant <axes> | <axis> croisé{|e} (avec | par) <axis>",
)


@rule(
    "breakdown",
    "<axis> (<by> | x | ×) <other:axis> | <axis> <and> <other:axis> (wise | level)",
    en="<axis> wise | [from] <axis> to <other:axis>",
    fr="de <axis> en <other:axis>",
)
def one_by_another(m: Match, axis: Request, other: Request | None = None) -> Request | None:
    """region by region | duration x gender"""
    words = {token.text for token in m.tokens[m.start : m.end]}
    crossed = words & {"x", "×", "wise", "level"}
    return joined(m, axis, other) if crossed or axis == other else None


phrasing(
    "adjunct",
    "broken_down",
    "by region and by year",
    "<breakdown> [[,] <plus> <breakdown>]",
    en="[with] <axis> (in | as) (rows | columns) [,] and <axis> (in | as) (rows | columns)",
)


for _grain, _en, _fr in (
    ("year", "annual{|ly}, yearly, per annum", "annuel{|le|s|les|lement}"),
    ("half", "half yearly, semi annual{|ly}", "semestriel{|le|s|les|lement}"),
    ("quarter", "quarterly", "trimestriel{|le|s|les|lement}"),
    ("month", "monthly", "mensuel{|le|s|les|lement}"),
):
    words("stepwise", stepping(_grain), en=_en, fr=_fr)  # type: ignore[arg-type]


@rule("stepwise", "<dimension>")
def as_an_adjective(m: Match, dimension: Axis) -> Request | None:
    """regional"""
    return Request(axes=(dimension.name,)) if dimension.adjective else None


phrasing("adjunct", "step_by_step", "annually", "<stepwise>", en="on <a> <stepwise> basis")
phrasing(
    "modifier", "by_steps", "monthly | state-level", en="<stepwise> | <axis> (level | wise) | per <axis> | <twice>"
)


@rule("twice", en="<axis> (by | to) <other:axis>")
def one_after_another(m: Match, axis: Request, other: Request) -> Request | None:
    """quarter-by-quarter"""
    return axis if axis == other else None


@rule("phrase", en="<phrase> from <point>")
def steps_from(m: Match, phrase: Request, point: Span) -> Request | None:
    """monthly lending from January 1997

    Without steps it could as well mean that period alone.
    """
    steps = phrase.grain or "trend" in phrase.signs
    return joined(m, phrase, Request(spans=(Span(point.start, None),))) if steps else None


@rule("adjunct", en="(over | for | across | in) (the | all [the]) <integer> <grain>")
def over_all_the_steps(m: Match, integer: int, grain: Grain) -> list[Request] | None:
    """over the three years

    Only where the data has just so many. A stock may be wanted at their end, or at each one's.
    """
    if not m.world.source.coverage:
        return None
    covered, start = m.world.source.coverage.values(), m.world.catalog.fiscal_year_start
    first, last = (
        containing(day, grain, start) for day in (min(c.first for c in covered), max(c.last for c in covered))
    )
    whole = Request(spans=(Span(first.start, last.end),), signs=frozenset({"over"}))
    if whole.spans[0].months != integer * MONTHS[grain]:
        return None
    stocks = all(fact.kind == "stock" for fact in m.world.catalog.facts.values())
    return [whole, whole._replace(axes=(PERIOD,), grain=grain)] if stocks else [whole]


@rule("adjunct", en="(for | in) each of [the] <integer> <grain>")
def in_each_of_the_steps(m: Match, integer: int, grain: Grain) -> Request | None:
    """for each of the three years"""
    return stepping(grain) if over_all_the_steps(m, integer, grain) else None


@rule("adjunct", en="(for | in) each of [the] (<span:period> | <spans:periods>)")
def in_each_of_some_periods(m: Match, span: Span | None = None, spans: tuple[Span, ...] = ()) -> Request | None:
    """in each of the last 4 quarters"""
    grain = next((name for name in MONTHS if any(t.text == name + "s" for t in m.tokens[m.start : m.end])), None)
    if span:
        return joined(m, stepping(grain), Request(spans=(span,))) if grain else None
    return Request(spans=spans, signs=frozenset({"apart"}))


@rule("adjunct", en="(for | in | within) each of <scope>")
def for_each_of_them(m: Match, scope: Request) -> Request | None:
    """for each of Prague and south Moravia"""
    return joined(m, scope._replace(within=tuple(sorted(scope.cuts))), signed("apart"))


@rule("axis", en="kind | sort | category", fr="catégorie")
def kind_for_type(m: Match) -> list[Request]:
    """kind"""
    senses = m.world.vocabulary.phrases.senses
    own = any(kind == "dimension" for kind, _ in senses.get((m.tokens[m.start].text,), ()))
    return [Request(axes=(axis.name,)) for kind, axis in senses.get(("type",), ()) if kind == "dimension" and not own]


@rule("groupings", "<axes>")
def by_no_step(m: Match, axes: Request) -> Request | None:
    """region and card type

    Before a noun, a step may be a period: `the quarter's summary`.
    """
    return None if axes.grain else axes
