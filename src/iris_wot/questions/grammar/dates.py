"""A record's own dates, as breakdowns and as filters: vintages, `by maturity year`, `maturing before 2027`."""

from iris_wot.language.grammar import Match
from iris_wot.language.names import Pick
from iris_wot.language.periods import DAY, When
from iris_wot.questions.dating import on_days
from iris_wot.questions.formulas import Cut, grouping_of
from iris_wot.questions.grammar.rules import before, joined, phrasing, rule, says, words
from iris_wot.questions.grammar.verbs import ASKED
from iris_wot.questions.lexicon import Measure
from iris_wot.questions.request import Request, Span
from iris_wot.warehouse.fetching.windows import divided
from iris_wot.warehouse.periods import MONTHS, Grain, add_months, between, containing
from iris_wot.warehouse.source import Value
from iris_wot.warehouse.terms import DatePart, RecordFilter

words("vintage", en="vintage{|s}, cohort{|s}", fr="millésime{|s}, génération{|s}, cohorte{|s}")


def originations(m: Match) -> list[str]:
    return sorted({fact.originated for fact in m.world.catalog.facts.values() if fact.originated})


@rule(
    "axis",
    en="[<stepwise> | <grain>] <vintage> | <vintage> <grain> | (<date_column> | <vintage>) [<grain>] <vintage>"
    " | <date_column> <grain> | <grain> of ([<det>] <date_column> | <vintage>)"
    " | calendar <grain> of [<det>] <date_column> | <grain> <date_column:date_verb> | <date_column> \\( <grain> \\)",
    fr="<vintage> [<stepwise>] | (<grain> [civile] | <vintage>) <of> [<det>] <date_column>",
)
def by_a_date(
    m: Match, grain: Grain = "year", stepwise: Request | None = None, date_column: str | None = None
) -> list[Request] | None:
    """vintage | quarter of origination"""
    if stepwise and (not stepwise.grain or stepwise.signs):
        return None
    grain = (stepwise and stepwise.grain) or grain
    return [
        Request(axes=(Cut.of(DatePart(of=name, grain=grain)),))
        for name in ([date_column] if date_column else originations(m))
    ]


@rule("vintages", "<date> [(, | [,] (<and> | <or>)) <vintages>] | <range>")
def some_dates(
    m: Match, date: When | None = None, vintages: tuple[str, ...] = (), range: tuple[When, When] | None = None
) -> tuple[str, ...] | None:
    """2023 and 2024 | 2021 to 2023

    As a vintage is named: by the calendar.
    """
    ends = [
        when.days(1) if when.year and not (when.day or when.fiscal) else None for when in range or filter(None, [date])
    ]
    periods = [between(*days) for days in ends if days]
    if len(periods) < len(ends) or len({_grain_of(name) for name in (*(p.label for p in periods), *vintages)}) > 1:
        return None
    steps = divided((periods[0].start, periods[-1].end), _grain_of(periods[0].label), 1)
    return (*(step.label for step in steps), *vintages) if 0 < len(steps) <= 120 else None


def _grain_of(label: str) -> Grain:
    return "year" if len(label) == 4 else "half" if "H" in label else "quarter" if "Q" in label else "month"


def of_vintages(column: str, labels: tuple[str, ...], listed: bool = False) -> Pick:
    cut = Cut.of(DatePart(of=column, grain=_grain_of(labels[0])))
    return Pick(cut, tuple(Value(name=label) for label in labels), listed=listed)


@rule("groups", "<axis> <vintages>", en="<vintages> <axis>")
def named_vintages(m: Match, axis: Request, vintages: tuple[str, ...]) -> Pick | None:
    """2024 vintage | millésime 2024"""
    part = grouping_of(axis.axes[0])
    if not isinstance(part, DatePart) or part.grain not in ("year", _grain_of(vintages[0])):
        return None
    return of_vintages(part.of, vintages, listed=len(vintages) > 1 and not says(m, "or", "ou"))


@rule("axis", en="<grain> <done>")
def by_when_they_were_made(m: Match, grain: Grain, done: str) -> list[Request] | None:
    """year originated"""
    return by_a_date(m, grain) if done in ("grant", "open") else None


@rule("axis", "<date_column>")
def by_a_date_alone(m: Match, date_column: str) -> Request | None:
    """maturity date
    In the steps that its own name has, as `issue month` does, and else in years.
    """
    if any(
        edge[:3] == (0, m.end - m.start, "dimension") for edge in m.world.vocabulary.edges(m.tokens[m.start : m.end])
    ):
        return None
    if before(m, "year", "quarter", "month", "half", "vintage", "cohort"):
        return None
    grain: Grain = "month" if says(m, "month", "mois") else "quarter" if says(m, "quarter", "trimestre") else "year"
    notes = {"No step was given for the date, so it is by year.|Faute de pas précisé, la date est prise par année."}
    return Request(
        axes=(Cut.of(DatePart(of=date_column, grain=grain)),), notes=frozenset(notes if grain == "year" else ())
    )


@rule(
    "ahead",
    en="([in | within | over] the next [<integer>] | within (<integer> | a) | next) <grain>",
    fr="((dans | sur) les <integer> prochain{s|es} | de ici (<integer> | <a>)) <grain> | [le] <grain> prochain{|e}",
)
def some_steps_ahead(m: Match, grain: Grain, integer: int = 1) -> Request | None:
    """within 12 months | next year
    `Next year` is the whole of it, and `the next year` starts after the data's date.
    """
    catalog = m.world.catalog
    whole = m.tokens[m.start].text == "next" or m.tokens[m.end - 1].text in ("prochain", "prochaine")
    start = containing(catalog.as_of, grain, catalog.fiscal_year_start).end if whole else catalog.as_of + DAY
    return Request(spans=(Span(start, add_months(start, integer * MONTHS[grain])),)) if 0 < integer <= 600 else None


def _on(m: Match, column: str, when: Request) -> Request | None:
    """The year of `since March 2024` is no period of its own."""
    cut_short = any(token.text.isdigit() for token in m.tokens[m.end : m.end + 1])
    return None if cut_short else on_days(column, when.spans, m.world.catalog)


@rule("dated", "[<that>] [<be> | will] <date_verb> (<when> | <when:ahead>)")
def on_their_own_date(m: Match, date_verb: str, when: Request) -> Request | None:
    """maturing before 2027"""
    return _on(m, date_verb, when)


@rule("condition", "[<a> | <det>] <date_column> [<be> | : | falls] (<when> | <when:ahead>)")
def a_date_and_its_days(m: Match, date_column: str, when: Request) -> Request | None:
    """a maturity date in 2030"""
    return _on(m, date_column, when)


@rule("condition", "[<a> | <det>] <date_column> [<be>] <order_in_time> [<det>] <other:date_column>")
def one_date_against_another(m: Match, date_column: str, order_in_time: str, other: str) -> Request | None:
    """maturity date before the origination date"""
    test = RecordFilter.model_validate({"column": date_column, "op": order_in_time, "other": other})
    return Request(where=(test,)) if date_column != other else None


words("order_in_time", "<", en="before, earlier than", fr="avant, antérieure à")
words("order_in_time", ">", en="after, later than", fr="après, postérieure à")
words("order_in_time", "<=", en="on or before", fr="au plus tard")
words("order_in_time", ">=", en="on or after", fr="à partir de")
words("order_in_time", "=", en="on", fr="à")


@rule("clause", en="(how much | what) <dated>")
def how_much_falls_due(m: Match, dated: Request) -> Request | None:
    """how much matures in 2030"""
    owed = m.world.vocabulary.metrics.find((), "outstanding")
    due = owed and any(token.text.startswith(("matur", "due", "expir")) for token in m.tokens[m.start : m.end])
    return joined(m, Request((Measure(owed),)), dated, ASKED) if due else None


phrasing("adjunct", "with_their_own_date", "that mature in 2030", "<dated>")
phrasing("things", "things_with_their_own_date", "loans maturing in 2030", "<things> <dated>")


@rule("made_then", "[<that>] [<be>] <done> <when>")
def when_they_were_made(m: Match, done: str, when: Request) -> list[Request]:
    """originated before 2024
    A tape has one date for a loan's making, whatever the verb.
    """
    fits = done in ("grant", "open") or (m.world.tapes and done in ("disburse", "lend", "make", "borrow"))
    return [each for name in originations(m) if fits and (each := _on(m, name, when))]


def _is_theirs(m: Match, things: Request, made_then: Request) -> bool:
    if m.world.is_some(things.measures[0]):
        return False
    catalog = m.world.catalog
    columns = {test.column for test in made_then.where}
    columns |= {getattr(grouping_of(only.pick.dimension), "of", "") for only in made_then.picks}
    return any(catalog.facts[catalog.metrics[name].fact].originated in columns for name in things.measures[0].names)


@rule("adjunct", "(<at> | <of>) [<det>] <things> <made_then>")
def of_things_granted_then(m: Match, things: Request, made_then: Request) -> Request | None:
    """for loans originated in 2024
    Of a figure whose records have a vintage.
    """
    about, roles = frozenset({things.measures[0].nouns}), frozenset({("originated", "")})
    own = things._replace(measures=(), about=about, roles=roles)
    return joined(m, own, made_then) if _is_theirs(m, things, made_then) else None


@rule("phrase", "<phrase> <made_then>")
def a_stock_granted_then(m: Match, phrase: Request, made_then: Request) -> Request | None:
    """outstanding balance originated in 2024"""
    tape = all(m.world.catalog.metrics[n].fact in m.world.tapes for each in phrase.measures for n in each.names)
    standing = Request(roles=frozenset({("standing", "")}))
    return joined(m, phrase, made_then) if tape and joined(m, phrase, standing) else None


@rule("things", "<things> <made_then>")
def things_granted_then(m: Match, things: Request, made_then: Request) -> Request | None:
    """loans approved in 2010
    Only where the catalog has no flow of them, so that their vintage is all that dates them.
    """
    own = m.world.doing(things.measures[0], "grant")
    alone = own and m.world.is_stock(own) and m.world.records(own) and not m.world.has_flow(own)
    return joined(m, things, made_then) if alone and _is_theirs(m, things, made_then) else None


@rule("predicate", "<own:dated> | <own:made_then>")
def said_of_their_dates(m: Match, own: Request) -> Request | None:
    """mature in 2030"""
    return own if m.world.headings.of_a_file else None
