"""Breakdowns that the catalog does not list: bands. And ranges of ordered values."""

from decimal import Decimal

from iris_wot.language.grammar import Match
from iris_wot.language.names import Pick
from iris_wot.language.numbers import YEARS, Amount
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.formulas import SIZE, Cut, count_of, grouping_of, in_order
from iris_wot.questions.grammar.conditions import in_its_unit
from iris_wot.questions.grammar.operands import made
from iris_wot.questions.grammar.rules import joined, phrasing, rule, says, words
from iris_wot.questions.request import Request
from iris_wot.warehouse.source import Value
from iris_wot.warehouse.terms import Aggregate, Bands, Moved, Ratio, Share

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
    counts = [
        count_of(fact, catalog)
        for fact in catalog.facts
        if field in catalog.columns_of(fact) and fact not in m.world.tapes.values()
    ]
    return made(m, counts, Request(axes=(Cut.of(Bands(of=field)),)))


phrasing(
    "preface",
    "first_group_them",
    "bucket the loans by amount at 100k and 300k and",
    en="(bucket | band | bin | group | split | segment) <scope> <breakdown> [,] (and [then] | then)",
    fr="{regroup|class|ventil}{e|er|ez} <scope> <breakdown> [,] (et | puis)",
)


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
