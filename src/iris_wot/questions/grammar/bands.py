"""Breakdowns that the catalog does not list: bands and vintages. And ranges of ordered values."""

from decimal import Decimal

from iris_wot.language.grammar import Match
from iris_wot.language.names import Pick
from iris_wot.language.numbers import YEARS, Amount
from iris_wot.language.periods import When
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.formulas import SIZE, Cut, count_of, grouping_of, in_order
from iris_wot.questions.grammar.conditions import in_its_unit
from iris_wot.questions.grammar.operands import made
from iris_wot.questions.grammar.rules import joined, phrasing, rule, says, words
from iris_wot.questions.request import Only, Request
from iris_wot.warehouse.fetching.windows import divided
from iris_wot.warehouse.periods import MONTHS, Grain, between
from iris_wot.warehouse.source import Value
from iris_wot.warehouse.terms import Aggregate, Bands, DatePart, Moved, Ratio, Share

words(
    "band", en="band{|s|ing}, bucket{|s}, bracket{|s}, range{|s}, bin{|s}", fr="tranche{|s}, classe{|s}, fourchette{|s}"
)
words(
    "cut_at",
    en="at, {|with }{edges|breaks|cut offs|cutoffs|cut points|breakpoints|boundaries|thresholds}{| at| of}, "
    "{split|cut|splitting|cutting|divided|broken} at, {|with }{cuts|limits|bounds|break points|splits} at, "
    "using {edges|breaks|cut offs|cutoffs|thresholds}{| at| of}",
    fr="à, {|avec des |aux }{bornes|seuils|limites|coupures}{| à| de}, {bornées|coupées} à",
)
words("vintage", en="vintage{|s}, cohort{|s}", fr="millésime{|s}, génération{|s}, cohorte{|s}")
words("or_worse", 1, en="{or|and} worse", fr="{ou|et} {pire|au delà}")
words("or_worse", -1, en="{or|and} better", fr="{ou|et} mieux")


@rule("edges", "(<quantity> | <year>) [(, | [,] <and> | / | ;) <edges>]")
def some_edges(
    m: Match, quantity: Amount | None = None, year: int = 0, edges: tuple[Amount, ...] = ()
) -> tuple[Amount, ...] | None:
    """25, 40 and 60"""
    first = quantity or Amount(Decimal(year))
    return (first, *edges) if not edges or (first.value < edges[0].value and len(edges) < 50) else None


@rule("several_edges", "<edges>")
def more_than_one_edge(m: Match, edges: tuple[Amount, ...]) -> tuple[Amount, ...] | None:
    """100k, 200k and 300k"""
    return edges if edges[1:] and not all(edge.value in YEARS and edge.step == 1 for edge in edges) else None


@rule("banded", "<field>", en="size | amount", fr="montant | taille")
def what_is_banded(m: Match, field: str = SIZE) -> str:
    """monthly payment | size"""
    return field


@rule("bands", en="<banded> <band> | <band> of <banded>", fr="<band> (<of> | de <the>) <banded>")
def bands_of(m: Match, banded: str) -> Bands:
    """loan amount band | tranche de montant"""
    return Bands(of=banded)


@rule(
    "axis",
    "(<bands> [[,] [\\(] <cut_at> [:] <edges> [\\)] | [:] <edges:several_edges> | \\( <edges> \\)] | <banded> [,] (in"
    " | en"
    " | par) <band> [<cut_at> <edges>])",
    en="<banded> <cut_at> <edges>",
)
def by_bands(m: Match, bands: Bands | None = None, banded: str = "", edges: tuple[Amount, ...] = ()) -> Request | None:
    """loan amount band, at 50,000 and 100,000"""
    column = bands.of if bands else banded
    dated = (
        len(edges) == 1
        and m.tokens[m.end - 1].text.isdigit()
        and 1900 <= edges[0].value <= 2100
        and len(m.tokens[m.end - 1].text) == 4
    )
    if dated or not all(in_its_unit(m, edge, column) for edge in edges):
        return None
    return Request(
        axes=(Cut.of(Bands(of=column, edges=tuple(Decimal(f"{each.value.normalize():f}") for each in edges))),)
    )


@rule(
    "axis",
    en="(<bands> | <banded>) [,] in ((<band> | steps | increments) of <quantity> | <quantity> (<band> | steps))"
    " | <bands> of <quantity> | <quantity> <bands>",
    fr="<bands> de <quantity> | (<bands> | <banded>) [,] (en | par) (<band> | pas) de <quantity>",
)
def by_bands_of_a_width(m: Match, quantity: Amount, bands: Bands | None = None, banded: str = "") -> Request | None:
    """loan amount in bands of 50,000"""
    column = bands.of if bands else banded
    fits = quantity.value > 0 and in_its_unit(m, quantity, column)
    return Request(axes=(Cut.of(Bands(of=column, width=Decimal(f"{quantity.value.normalize():f}"))),)) if fits else None


@rule("phrase", "<phrase> (by | par) <column>")
def by_a_column(m: Match, phrase: Request, column: str) -> Request | None:
    """default rate by monthly payment

    It is by that column's bands, unless the words also name a dimension, or rank the groups before them.
    """
    senses = m.world.vocabulary.phrases.edges(m.tokens[m.start : m.end])
    grouped = any(edge.category == "dimension" and edge.end == m.end - m.start for edge in senses)
    groups = any(each.nouns and not each.aspects and not m.world.records(each) for each in phrase.measures)
    if (
        grouped
        or groups
        or phrase.axes
        or says(m, "weighted", "pondere", "ponderee")
        or phrase.has(Share, Ratio, Moved, Aggregate)
    ):
        return None
    return joined(m, phrase, Request(axes=(Cut.of(Bands(of=column)),)))


@rule(
    "body",
    "<body> [<pause>] [in | with | using | en | par | avec des] ((<band> | steps | pas) <of> <quantity>"
    " | <quantity> <band> | <band> <cut_at> [:] <edges>) | <body> <pause> <cut_at> [:] <edges:several_edges>",
)
def then_its_edges(
    m: Match, body: Request, quantity: Amount | None = None, edges: tuple[Amount, ...] = ()
) -> Request | None:
    """number of loans by loan size in 1997, bands at 100k and 200k"""
    cuts = [(name, own) for name in body.axes if isinstance(own := grouping_of(name), Bands)]
    if len(cuts) != 1 or cuts[0][1].edges or cuts[0][1].width:
        return None
    ((name, bands),) = cuts
    found = by_bands_of_a_width(m, quantity, bands) if quantity else by_bands(m, bands, edges=edges)
    if not found:
        return None
    axes, within = (tuple(found.axes[0] if n == name else n for n in each) for each in (body.axes, body.within))
    return body._replace(axes=axes, within=within)


@rule("phrase", en="[<det> | <a>] histogram of <field>", fr="[<det> | <a>] histogramme <of> <field>")
def a_histogram(m: Match, field: str) -> Request | None:
    """histogram of monthly payment"""
    catalog = m.world.catalog
    counts = [count_of(fact, catalog) for fact in catalog.facts if field in catalog.columns_of(fact)]
    return made(m, counts, Request(axes=(Cut.of(Bands(of=field)),)))


phrasing(
    "preface",
    "first_group_them",
    "bucket the loans by amount at 100k and 300k and",
    en="(bucket | band | bin | group | split | segment) <scope> <breakdown> [,] (and [then] | then)",
    fr="{regroup|class|ventil}{e|er|ez} <scope> <breakdown> [,] (et | puis)",
)


def originations(m: Match) -> list[str]:
    return sorted({fact.originated for fact in m.world.catalog.facts.values() if fact.originated})


@rule(
    "axis",
    en="[<stepwise> | <grain>] <vintage> | <vintage> <grain> | (<date_column> | <vintage>) [<grain>] <vintage>"
    " | <date_column> <grain> | <grain> of (<date_column> | <vintage>)",
    fr="<vintage> [<stepwise>] | (<grain> | <vintage>) <of> [<det>] <date_column>",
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


@rule("then", "<during> <vintages> | (since | depuis | after | après | à partir de) <date>")
def when_they_began(m: Match, vintages: tuple[str, ...] = (), date: When | None = None) -> tuple[str, ...] | None:
    """since 2024"""
    today = m.world.catalog.as_of
    if not date:
        return vintages
    now = date._replace(year=today.year, place=(today.month - 1) // MONTHS[date.grain] + 1)
    found = some_dates(m, range=(date, now)) if date.year and date.steps == 1 else None
    return (found and found[says(m, "after", "apres") :]) or None


@rule("adjunct", "(<at> | <of>) [<det>] <things> [<that> <be>] <done> <vintages:then>")
def of_things_granted_then(m: Match, things: Request, done: str, vintages: tuple[str, ...]) -> list[Request] | None:
    """for loans originated in 2024

    Of a figure whose records have a vintage.
    """
    facts = [m.world.catalog.facts[m.world.catalog.metrics[name].fact] for name in things.measures[0].names]
    own = things._replace(
        measures=(), about=frozenset({things.measures[0].nouns}), roles=frozenset({("originated", "")})
    )
    picks = (
        Only(of_vintages(fact.originated, vintages)) for fact in facts if fact.originated and done in ("grant", "open")
    )
    return [each for only in picks if (each := joined(m, own, Request(picks=(only,))))]


@rule("things", "<things> [<that> <be>] <done> <vintages:then>")
def things_granted_then(m: Match, things: Request, done: str, vintages: tuple[str, ...]) -> Request | None:
    """loans approved in 2010

    Only where the catalog has no flow of them, so that their vintage is all that dates them.
    """
    own = m.world.doing(things.measures[0], done) if done == "grant" else None
    fact = own and m.world.is_stock(own) and m.world.records(own)
    column = fact and m.world.catalog.facts[fact].originated
    return joined(m, things, Request(picks=(Only(of_vintages(column, vintages)),))) if column else None


def _between(m: Match, dimension: str, first: str, last: str) -> Pick | None:
    names = in_order(dimension, m.world.source) if m.world.catalog.dimensions[dimension].order else []
    kept = names[names.index(first) : names.index(last) + 1] if {first, last} <= set(names) else []
    return Pick(dimension, tuple(Value(name=name) for name in kept)) if kept else None


@rule(
    "groups",
    en="<dimension> ([from] <first:end> <until> | between <first:end> and) <last:end>",
    fr="<dimension> ([de | du] <first:end> <until> | entre <first:end> et) <last:end>",
)
def a_range_of_values(m: Match, dimension: Axis, first: Pick | int, last: Pick | int) -> Pick | None:
    """statuses B to D | stages 1 to 2

    `Stage 1 to 2`, in the singular, is a move.
    """
    ends = [named(m, dimension.name, end) for end in (first, last)]
    if not (ends[0] and ends[1]) or ends[0] == ends[1] or (isinstance(first, int) and not dimension.plural):
        return None
    return _between(m, dimension.name, ends[0], ends[1])


def named(m: Match, dimension: str, end: Pick | int) -> str | None:
    """The value that a name or a bare number is: `2` for Stage 2."""
    if not isinstance(end, int):
        return end.values[0].name if end.dimension == dimension and len(end.values) == 1 else None
    values = m.world.source.values.get(dimension, ()) if m.world.catalog.dimensions[dimension].order else ()
    found = [value.name for value in values if value.name.split()[-1:] == [str(end)]]
    return found[0] if len(found) == 1 else None


@rule("end", "<end:group> | <end:code> | <end:integer>")
def one_end(m: Match, end: Pick | int) -> Pick | int:
    """D | 2"""
    return end


@rule("groups", "<groups> <or_worse>")
def from_one_value_on(m: Match, groups: Pick, or_worse: int) -> Pick | None:
    """stage 2 or worse"""
    names = in_order(groups.dimension, m.world.source) if m.world.is_state(groups.dimension) else []
    if len(groups.values) != 1 or not names or m.world.catalog.dimensions[groups.dimension].default[-1] != names[-1]:
        return None
    own = groups.values[0].name
    return _between(m, groups.dimension, *((own, names[-1]) if or_worse > 0 else (names[0], own)))
