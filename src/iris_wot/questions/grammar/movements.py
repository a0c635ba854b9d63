"""Following records from one date to another: migrations, new defaults, cures, roll-forwards and vintage curves."""

from typing import Any, Literal, NamedTuple

from iris_wot.language.grammar import Match, Unfit
from iris_wot.language.names import Pick
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.formulas import Cut, count_of, default_move, filter_of, in_order
from iris_wot.questions.grammar.bands import named
from iris_wot.questions.grammar.dates import of_vintages
from iris_wot.questions.grammar.operands import as_amounts, beside, made, terms_of
from iris_wot.questions.grammar.rules import before, joined, rule, says, words
from iris_wot.questions.grammar.verbs import ASKED
from iris_wot.questions.request import NOTHING, Only, Request, signed
from iris_wot.warehouse.terms import CLOSED, NEW, EverRate, Filter, Filtered, Moved, Ratio, RollForward, Term

Op = Literal["moved", "move_rate"]


class Move(NamedTuple):
    along: str
    start: tuple[str, ...] = ()
    end: tuple[str, ...] = ()
    note: str = ""


words(
    "migration",
    en="migration{|s}, transition{|s}, transfer{|s}, move{|s}, movement{|s}, flow{|s}, roll{|s}, inflow{|s}, "
    "outflow{|s}",
    fr="migration{|s}, transition{|s}, transfert{|s}, passage{|s}, mouvement{|s}, bascule{|s}",
)
words("matrix", en="matri{x|ces}, table, analysis, heat map, heatmap, rates", fr="matrice{|s}, taux")
words(
    "migrates",
    en="mov{e|es|ed|ing}, migrat{e|es|ed|ing}, transfer{|s|red|ring}, transition{|ed|ing}, roll{|s|ed|ing}, went, go, "
    "gone, slipped, {downgraded|upgraded}, shifted",
    fr="{passé|migré|basculé|transféré|déclassé|reclassé}{|e|s|es}, passant, passent, migrent",
)
words(
    "roll_forward",
    en="roll forward{|s}, rollforward{|s}, bridge, walk, waterfall, reconciliation, movement {table|schedule|analysis}",
    fr="tableau de {passage|variation|flux|mouvements}, roll forward, pont, bridge",
)
words("roll_rates", en="roll rate{|s}{| matrix| analysis| table}", fr="taux de {roulement|glissement}, roll rates")
words(
    "default_move",
    (False, "moved"),
    en="new defaults, newly defaulted loans, {default|npl} inflow{|s}, new npls, "
    "{inflow|inflows|flows|entries} {to|into} {default|npl|npls}",
    fr="nouveaux défauts, entrées en défaut",
)
words(
    "default_move",
    (False, "move_rate"),
    en="new default rate{|s}, {default|npl} inflow rate",
    fr="taux de {entrée en défaut|nouveaux défauts}",
)
words("default_move", (True, "moved"), en="cures, cured loans", fr="guérisons, retours en sain, sorties {de|du} défaut")
words(
    "default_move",
    (True, "move_rate"),
    en="cure rate{|s}, cure ratio",
    fr="taux de {guérison|retour en sain|sortie de défaut|cure}",
)
words(
    "defaults",
    False,
    en="{newly |}defaulted, {went|moved|fell|go|gone|migrated} into default, entered default",
    fr="{entré|tombé|passé}{|e|s|es} en défaut",
)
words(
    "defaults",
    True,
    en="cure{|d}, {came|moved} out of default, {exited|left} default",
    fr="guéri{|e|s|es}, {sorti|sortis} du défaut, {revenu|revenus} en sain",
)
words("outside", NEW, "( new )")
words("outside", CLOSED, "( closed )", en="closed")
words("curve", en="curve{|s}", fr="courbe{|s}")


def states(m: Match) -> list[str]:
    return [name for name in m.world.catalog.dimensions if m.world.is_state(name)]


def moving(m: Match, moves: list[Move], op: Op = "moved", what: Request | None = None) -> Request | None:
    """In the number of records, unless an amount is named. `Stage 2 loans` that move are those that start there."""
    catalog, found = m.world.catalog, list[Term]()
    if what and (own := [only for only in what.picks if only.pick.dimension in {move.along for move in moves}]):
        start = tuple(value.name for only in own for value in only.pick.values)
        fits = not any(only.exclude for only in own)
        moves = [
            move._replace(start=start)
            for move in moves
            if fits and move.along == own[0].pick.dimension and set(start) <= set(move.start or start)
        ]
        what = what._replace(picks=tuple(only for only in what.picks if only not in own))
    for move in moves:
        facts = [name for name, fact in catalog.facts.items() if move.along in fact.dimensions]
        facts = [name for name in facts if catalog.facts[name].kind == "stock"] or facts
        bases = terms_of(what) if what else [count_of(fact, catalog) for fact in facts]
        found += [Moved(op=op, of=base, along=move.along, start=move.start, end=move.end) for base in bases]
    rest = beside(what) if what else NOTHING
    return made(m, found, rest._replace(notes=rest.notes | {move.note for move in moves if move.note}))


@rule(
    "formula",
    en="[<dimension> | <what:operand>] <migration> [<matrix>] [of <what:operand>] [(between | across"
    " | among) [<det>] <along:dimension>]",
    fr="[<matrix> (de | des)] <migration> [<of> <what:operand>] [(<of> | entre) [<det>] <dimension>]",
)
def a_matrix(
    m: Match, dimension: Axis | None = None, along: Axis | None = None, what: Request | None = None
) -> Request | None:
    """stage migration matrix | matrice de migration des stades

    With no dimension, it may be along any state. `Movement` and `transfers` are a migration only beside a state.
    """
    axis = dimension or along
    plain = says(m, "migration", "migrations", "transition", "transitions")
    if (dimension and along) or not (plain or (axis and m.world.is_state(axis.name))):
        return None
    return moving(m, [Move(name) for name in ([axis.name] if axis else states(m))], what=what)


@rule("formula", "<roll_rates> [(between | across | entre) [<det>] <dimension>]", en="<dimension> <roll_rates>")
def roll_rates(m: Match, dimension: Axis | None = None) -> Request | None:
    """roll rates

    They are between arrears buckets, where the catalog has those.
    """
    labels = {name: m.world.catalog.dimensions[name].label.en.lower() for name in states(m)}
    late = [
        name
        for name, label in labels.items()
        if any(word in label for word in ("arrear", "bucket", "delinq", "due", "dpd"))
    ]
    return moving(m, [Move(name) for name in ([dimension.name] if dimension else late or labels)])


@rule(
    "side_of_a_move",
    "[<the>] (<groups> | <groups:codes> | <groups:either> | <outside> | <integer>) [<or> <rest:side_of_a_move>]",
    en="anywhere",
    fr="partout",
)
def one_side(
    m: Match,
    groups: Pick | None = None,
    outside: str | None = None,
    integer: int | None = None,
    rest: tuple[Any, ...] = (),
) -> tuple[Any, ...]:
    """stage 1 | (new) or stage 1"""
    return *(each for each in (groups, outside, integer) if each is not None), *rest


@rule(
    "a_way",
    en="[from] <start:side_of_a_move> [back] (to | into | →) <end:side_of_a_move> | (to"
    " | into) <end:side_of_a_move> [from <start:side_of_a_move>]"
    " | (from | out of) <start:side_of_a_move>",
    fr="(de | du | des) <start:side_of_a_move> [(à | au | en | vers) <end:side_of_a_move>] | (au | en"
    " | vers) <end:side_of_a_move>",
)
def from_one_value_to_another(
    m: Match, start: tuple[Any, ...] | None = None, end: tuple[Any, ...] | None = None
) -> tuple[Any, ...] | None:
    """from stage 1 to stage 2

    One end stands alone only where the other does not follow.
    """
    cut_short = (end is None and before(m, "to", "into", "au", "a", "vers")) or (start is None and before(m, "from"))
    return None if cut_short else (start, end)


def move_of(m: Match, a_way: tuple[Any, ...], dimension: Axis | None = None, verb: bool = False) -> list[Move]:
    """An end that is not named is every other value, since a record that stays has not moved."""
    picks = [each for side in a_way for each in side or () if isinstance(each, Pick)]
    alongs = {pick.dimension for pick in picks} | ({dimension.name} if dimension else set())
    if len(alongs) != 1 or any(pick.either or isinstance(pick.dimension, Cut) for pick in picks):
        return []
    along = alongs.pop()
    if not (dimension or m.world.is_state(along) or (verb and None not in a_way)):
        return []  # `transfers from Paris to Lyon` are payments

    def names(each: Pick | str | int) -> list[str | None]:
        return (
            [v.name for v in each.values]
            if isinstance(each, Pick)
            else [each if isinstance(each, str) else named(m, along, each)]
        )

    sides = [None if side is None else [name for each in side for name in names(each)] for side in a_way]
    if any(None in side for side in sides if side) or not any(sides):
        return []
    said = [name for side in sides for name in side or ()]
    start, end = (
        tuple(filter(None, side))
        if side is not None
        else tuple(n for n in in_order(along, m.world.source) if n not in said)
        for side in sides
    )
    return [Move(along, start, end)]


@rule(
    "formula",
    en="[number of] [<dimension>] (<migration> | downgrades | upgrades) [rate{|s}] [of <what:operand>] <a_way>"
    " | <a_way> <migration> [rate{|s}] | <what:operand> <migration> <a_way>",
    fr="[nombre de | taux de] <migration> [<of> <what:operand> | <of> [<det>] <dimension>] <a_way>",
)
def one_move(
    m: Match, a_way: tuple[Any, ...], dimension: Axis | None = None, what: Request | None = None
) -> Request | None:
    """moves from stage 1 to stage 2 | stage 1 to stage 2 migration rate"""
    if says(m, "downgrades", "upgrades") and None in a_way:
        return None  # from every other value would take in moves the other way
    return moving(m, move_of(m, a_way, dimension), "move_rate" if says(m, "rate", "rates", "taux") else "moved", what)


@rule("went", "[<that>] [<do> | <be>] [<echo>] [been | été] (<migrates> <a_way> | <a_way:in_or_out> | <defaults>)")
def what_they_did(m: Match, a_way: tuple[Any, ...] | None = None, defaults: bool = False) -> list[Move]:
    """moved from stage 1 to stage 2 | cured"""
    if a_way is None:
        return default_moves(m, defaults) if followed(m) else []
    vague = (
        says(m, "went", "go", "gone", "downgraded", "upgraded", "slipped", "declasse", "declasses") and None in a_way
    )
    return [] if vague or not followed(m) else move_of(m, a_way, verb=True)


@rule(
    "in_or_out",
    en="entered <end:side_of_a_move> | (left | exited) <start:side_of_a_move>",
    fr="quitté <start:side_of_a_move>",
)
def into_or_out_of(
    m: Match, start: tuple[Any, ...] | None = None, end: tuple[Any, ...] | None = None
) -> tuple[Any, ...]:
    """left stage 2"""
    return start, end


def followed(m: Match) -> bool:
    return any(covered.recurs for covered in m.world.source.coverage.values())


@rule("formula", "<what:operand> <went>")
def those_that_moved(m: Match, what: Request, went: Move) -> Request | None:
    """exposure that moved from stage 2 to stage 3"""
    return moving(m, [went], what=what) if _can_move(m, went, what) else None


def _can_move(m: Match, move: Move, what: Request | None) -> bool:
    """Records change groups. Money that `moved from Texas to Ohio` would be a payment."""
    return m.world.is_state(move.along) or bool(what and m.world.unit(what.measures[0].names) == "count")


@rule("clause", "<what:counted> <went>", en="how much <went>")
def how_many_moved(m: Match, went: Move, what: Request | None = None) -> Request | None:
    """how much moved from stage 1 to stage 2"""
    found = moving(m, [went], what=what) if _can_move(m, went, what) else None
    return found and joined(m, found, ASKED, None if what else signed("amounts"))


@rule("share", "<proportion> <of> <what:operand> <went>")
def the_share_that_moved(m: Match, what: Request, went: Move) -> Request | None:
    """share of loans that moved from stage 1 to stage 2

    It is of those that started there.
    """
    return moving(m, [went], "move_rate", what)


def default_moves(m: Match, cure: bool, dimension: Axis | None = None) -> list[Move]:
    """Along the first dimension that says what default is."""
    found = [name for name in states(m) if not dimension or name == dimension.name][:1]
    moves = []
    for along in found:
        own = m.world.catalog.dimensions[along]
        values = ", ".join(own.default).replace("|", "/")
        note = f"Default is {values} ({own.label.en}).|Le défaut est : {values} ({own.label.to('fr')})."
        moves.append(Move(along, *default_move(along, m.world.source, cure), note))
    return moves


@rule(
    "formula",
    en="[(number | count | amount | value | volume | balance) of] <default_move> [under <dimension>]",
    fr="[(nombre | montant) <of>] <default_move> [au sens de <dimension>]",
)
def defaults_and_cures(m: Match, default_move: tuple[bool, Op], dimension: Axis | None = None) -> Request | None:
    """new defaults | cure rate"""
    if not states(m):
        raise Unfit("The catalog does not say what default is.|Le catalogue ne dit pas ce qu'est le défaut.")
    found = moving(m, default_moves(m, default_move[0], dimension), default_move[1])
    money = says(m, "amount", "value", "volume", "balance", "montant")
    return found and joined(m, found, signed("amounts") if money else None)


@rule("formula", "<default_move> <a_way>")
def cures_between(m: Match, default_move: tuple[bool, Op], a_way: tuple[Any, ...]) -> Request | None:
    """cure rate from stage 2 to stage 1"""
    return moving(m, _curing(m, a_way), default_move[1]) if default_move[0] else None


@rule("went", "[<that>] [<do> | <be>] [été] <defaults> <a_way>")
def cured_between(m: Match, defaults: bool, a_way: tuple[Any, ...]) -> list[Move]:
    """cured from stage 2 back to stage 1"""
    return _curing(m, a_way) if defaults and followed(m) else []


def _curing(m: Match, a_way: tuple[Any, ...]) -> list[Move]:
    """Both ends are named, and the last is the better."""
    moves = move_of(m, a_way, verb=True) if None not in a_way else []
    places = [(move, m.world.catalog.dimensions[move.along].position) for move in moves]
    places = [pair for pair in places if m.world.catalog.dimensions[pair[0].along].order]
    return [move for move, place in places if max(map(place, move.end)) < min(map(place, move.start))]


@rule("formula", en="<groups> <formula>")
def moves_of_some_groups(m: Match, groups: Pick, formula: Request) -> Request | None:
    """SME cure rate"""
    own = formula.has(Moved, EverRate) or (formula.notes and formula.has(Ratio))
    taken = any(isinstance(term, Moved) and term.along == groups.dimension for term in terms_of(formula))
    return (
        joined(m, Request(picks=(Only(groups),)), formula)
        if own and not taken and not m.world.is_state(groups.dimension)
        else None
    )


@rule(
    "formula",
    en="<roll_forward> (of | for | on) <operand> | <operand> <roll_forward> | (roll forward | reconcile) <operand>"
    " | roll <operand> forward | movement{|s} in <operand>",
    fr="<roll_forward> <of> <operand>",
)
def a_roll_forward(m: Match, operand: Request) -> Request | None:
    """roll-forward of provisions | loan book bridge

    `The movement in` a stock may also be its trend.
    """
    if m.tokens[m.start + 1].text == "in" and not (followed(m) and m.world.is_stock(operand.measures[0])):
        return None
    return made(m, [RollForward(of=term) for term in terms_of(as_amounts(m, operand))], beside(operand))


@rule(
    "formula",
    en="(reconcile | <roll_forward> [of | from | between]) [the] opening (and | to | with) [the] closing <operand>"
    " | (walk | bridge | reconcile | roll) <operand> from opening to closing",
)
def from_opening_to_closing(m: Match, operand: Request) -> Request | None:
    """reconcile opening and closing provisions"""
    return a_roll_forward(m, operand)


@rule(
    "ever",
    "[<things>] [<that>] [<do> | <be>] [ever | déjà] [been | été | reached | reaching] (<own:state>"
    " | <own:so_far_gone> | <own:condition>)",
)
def ever_so(m: Match, own: Request, things: Request | None = None) -> tuple[Request, Request] | None:
    """loans ever 31 or more days past due"""
    state = all(m.world.is_state(only.pick.dimension) for only in own.picks)
    return (own, beside(things) if things else NOTHING) if state else None


@rule("body", "<body> (: | , | - | of | showing) [[<det>] <proportion> <of>] <ever>")
def then_its_condition(m: Match, body: Request, ever: tuple[Request, Request]) -> Request | None:
    """vintage curves by origination month: share of loans ever 31 or more days past due"""
    if not (body.has(EverRate) and body.notes and body.axes and says(m, "ever", "deja")):
        return None
    curves = vintage_curves(m, ever)
    return curves and joined(m, body._replace(measures=(), notes=frozenset()), curves)


@rule("formula", en="cumulative default{|s} [rate{|s}] by (months on book | mob | months since origination)")
def defaults_by_age(m: Match) -> Request | None:
    """cumulative default rate by months on book"""
    return vintage_curves(m)


@rule(
    "formula",
    en="[[<vintages>] <vintage> | default [rate] | <vintage> default] (<curve> | <vintage> analysis) [(of | for | on"
    " | :) <ever>"
    " | of <exact:measure>]",
    fr="<curve> [de défaut] [(de | par) <vintage> [<stepwise>]] [(<of> | pour) [<det>] <ever> | <exact:measure>]",
)
def vintage_curves(
    m: Match,
    ever: tuple[Request, Request] | None = None,
    exact: Request | None = None,
    stepwise: Request | None = None,
    vintages: tuple[str, ...] = (),
) -> Request | None:
    """vintage curves | default curves

    With no condition, it is default.
    """
    catalog, rest = m.world.catalog, ever[1] if ever else NOTHING
    if m.end - m.start == 1:
        return None
    if exact:
        inner = terms_of(exact)[0] if len(terms_of(exact)) == 1 else None
        if not (isinstance(inner, Filtered) and isinstance(inner.of, str)):
            return None
        return made(m, [EverRate(fact=catalog.metrics[inner.of].fact, filters=inner.filters, where=inner.where)])
    if ever:
        filters, where = tuple(filter_of(*only) for only in ever[0].picks), ever[0].where
    else:
        moves = default_moves(m, cure=False)
        filters, where = tuple(Filter(dimension=move.along, values=move.end) for move in moves), ()
        rest = Request(notes=frozenset(move.note for move in moves))
    facts = [name for name, fact in catalog.facts.items() if fact.kind == "stock" and fact.originated] or [
        *catalog.facts
    ]
    found = made(m, [EverRate(fact=fact, filters=filters, where=where) for fact in facts], rest)
    column = catalog.facts[facts[0]].originated
    cohorts = of_vintages(column, vintages) if column and vintages else None
    return found and joined(m, found, stepwise, cohorts and Request(axes=(cohorts.dimension,), picks=(Only(cohorts),)))
