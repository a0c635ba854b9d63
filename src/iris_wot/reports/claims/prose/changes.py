"""Changes over time. A `change` is Saids that share one subject and one base: its size first, then its two ends."""

from dataclasses import replace
from typing import Literal

from iris_wot.language.directions import Motion, Pace, Way
from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.language.numbers import Amount, Relation
from iris_wot.reports.claims.claim import whole
from iris_wot.reports.claims.prose.amounts import Number
from iris_wot.reports.claims.prose.comparisons import COMPARISONS, margin, times
from iris_wot.reports.claims.prose.said import NOTHING, Ref, Said, Saids, Time, about, fitting, merged
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import MONTHS, Grain

CHANGES = Grammar(COMPARISONS)
rule, words = CHANGES.rule, CHANGES.words

_UP = Motion("high")
#: A verb with no direction says nothing until both ends are given.
_WENT = Said("gap", change="now")

words(
    "sharply",
    "wide",
    en="sharply, strongly, steeply, markedly, significantly, substantially, considerably",
    fr="fortement, nettement, sensiblement",
)
words("sharply", "narrow", en="slightly, marginally, modestly, a little", fr="légèrement, un peu")
words("sharp", "wide", en="sharp, strong, steep, marked, significant, substantial", fr="forte, nette")
words("sharp", "narrow", en="slight, small, marginal, modest", fr="légère, faible")
words("doubles", times(2), en="doubl{e|es|ed|ing}", fr="doubl{e|ent|é}")
words("doubles", times(3), en="{tripl|trebl}{e|es|ed|ing}", fr="tripl{e|ent|é}")
words("doubles", times(4), en="quadrupl{e|es|ed|ing}", fr="quadrupl{e|ent|é}")
words("doubles", times(5), en="quintupl{e|es|ed|ing}", fr="quintupl{e|ent|é}")
words("doubles", times("0.5"), en="halv{e|es|ed|ing}")
words(
    "steady",
    "steady",
    en="{|essentially |virtually |broadly |almost |largely |roughly }{flat|stable|steady}, "
    "{essentially|virtually|broadly|almost|largely|practically} unchanged, little changed",
    fr="{|quasi |quasiment }stable{|s}",
)
words("steady", "same", en="unchanged", fr="inchangé{|e|s|es}, sans variation")
words(
    "versus", en="compared {with|to}, versus, vs, against, relative to", fr="par rapport {à|au|aux}, comparé{|e|s|es} à"
)
words("goes", en="go{|es|ing|ne}, went, mov{e|es|ed|ing}", fr="pass{e|ent|ant|é|ée|és|ées}, évolu{e|ent|é}")
words("moves", Motion("low"), fr="revien{t|nent}, revenu{|e|s|es}")
words("gains", "high", en="add{|s|ed|ing}", fr="gagn{e|ent|é}")
words("gains", "low", en="los{e|es|t|ing}, shed{|s|ding}", fr="perd{|ent|u}")
words("again", en="still, again, once again", fr="encore, de nouveau, à nouveau")
words("crosses", "high", en="pass{|es|ed|ing}, cross{|es|ed|ing}, broke through", fr="franchi{|t|ssent}")


def _moved(motion: Motion, size: Said | None = None, pace: Pace | None = None) -> Said:
    if motion.pace and pace and pace != motion.pace:
        raise Unfit
    return (size or Said("gap"))._replace(way=motion.way, pace=pace or motion.pace, change="now")


def _sized(m: Match, num: Number | None, nominal: Ref = NOTHING) -> Said | None:
    if num and not (size := margin(m, num, nominal=nominal)):
        raise Unfit
    return size if num else None


@rule("moving", "[<sharply>] <moves> [<sharply>] | <goes>", fr="(est | sont) [<sharply>] <moves> | (est | sont) <goes>")
def moves(m: Match, moves: Motion | None = None, sharply: Pace | None = None) -> Saids:
    """rose sharply | went"""
    return (_moved(moves, pace=sharply) if moves else _WENT,)


@rule(
    "moving",
    "<moving> [<settings>] [by | de] <num> [<nominal>]",
    en="<moving> by a <sharp> <num> | <moving> <num> of <its> value | <moving> [by] <num> (, or <also:num> | "
    "\\( <also:num> \\))",
)
def by_so_much(
    m: Match,
    moving: Saids,
    num: Number,
    nominal: Ref = NOTHING,
    settings: Ref = NOTHING,
    also: Number | None = None,
    sharp: Pace | None = None,
) -> Saids | None:
    """rose by 5% | fell CZK 5.9m, or 19%"""
    head, sizes = moving[0], [_sized(m, num, nominal), _sized(m, also)]
    if (
        head.amount
        or not head.way
        or len(moving) > 1
        or (m.language == "fr" and " de" not in m.text and " d" not in m.text)
    ):
        return None
    opening = {token.text for token in m.tokens[m.start : m.end]}
    if "by" not in opening and (
        opening & {"under", "below", "above"} or ("over" in opening and num.amount.unit != "percent")
    ):
        return None  # "fell under 5m" is to a level
    if sharp:
        head = _moved(Motion(head.way, head.pace), head, sharp)
    ref = merged(head.of, settings, *(size.of for size in sizes if size))
    return tuple(head._replace(amount=size.amount, cite=size.cite, of=ref) for size in sizes if size)


@rule(
    "moving",
    "[<hedge> | <bound>] <doubles>",
    en="more than <doubles>",
    fr="plus que <doubles> | été multiplié{|e|s|es} par <num>",
)
def doubled(
    m: Match, doubles: Amount | None = None, hedge: Relation = "=", bound: Relation = "=", num: Number | None = None
) -> Saids | None:
    """more than doubled | été multiplié par 9,5"""
    if num:
        return (
            (Said("ratio", replace(num.amount, unit="times"), change="now", cite=num.cite),)
            if num.amount.unit == "plain"
            else None
        )
    relation = ">" if m.tokens[m.start].text in ("more", "plus") else hedge if bound == "=" else bound
    if doubles is None or (doubles.value < 1 and relation not in ("=", "about")):
        return None  # "more than halved" is less than half
    return (Said("ratio", replace(doubles, relation=relation), change="now"),)


@rule("moving", "<gains> <num> [<nominal> | <of> <data> | <of> <its> (value | valeur)]")
def gained(m: Match, gains: Way, num: Number, nominal: Ref = NOTHING, data: Ref = NOTHING) -> Saids | None:
    """lost 19%"""
    size = _sized(m, num, nominal)
    if not size or (data is not NOTHING and num.amount.unit != "money"):
        return None
    # A bank that "lost 5m" did not lend less, so money is lost only from a stock that is named.
    stocks = fitting(m.world.measures.stocks) if num.amount.unit in ("money", "plain") else NOTHING
    return about(
        (_moved(Motion(gains), size),),
        merged(
            data,
            stocks,
            Ref(party="figure") if num.amount.unit != "percent" and not nominal.thing and data is NOTHING else NOTHING,
        ),
    )


@rule("moving", "<moving> <again>")
def moved_again(m: Match, moving: Saids) -> Saids | None:
    """rose again"""
    return (moving[0]._replace(still=True),) if len(moving) == 1 and moving[0].way else None


@rule(
    "moving",
    en="(did | does | do) not (change | move)",
    fr="ne (varie{|nt} | change{|nt}) pas | ne (a | ont) pas (varié | changé)",
)
def did_not_change(m: Match) -> Saids:
    """did not change"""
    return (Said("gap", whole(0), change="now", soft=True),)


@rule(
    "move",
    "<up> [<sharply>] [[by | de] <num> [<nominal>]] | <sharply> <up>",
    en="<num> <up>",
    fr="en <sharp> <movement> [de <num>]",
)
def up(
    m: Match,
    up: Motion | None = None,
    movement: Motion = _UP,
    num: Number | None = None,
    sharply: Pace | None = None,
    sharp: Pace | None = None,
    nominal: Ref = NOTHING,
) -> Saids:
    """up 5% | en forte hausse"""
    return (_moved(up or movement, _sized(m, num, nominal), sharply or sharp),)


@rule("move", "<steady>")
def steady(m: Match, steady: str) -> Saids:
    """broadly flat"""
    return (
        Said("gap", whole(0), change="now", soft=True)
        if steady == "same"
        else Said("gap", pace="steady", change="now"),
    )


@rule(
    "a_move",
    en="[a | an] [<sharp>] [<base>] [<num>] [<base>] <movement> [(in | of) <data>] [of <num>] [in <data>]",
    fr="(<a> | <the>) [<sharp>] <movement> [<of> <data>] [de <num>] [<of> <data>]",
)
def a_rise(
    m: Match,
    movement: Motion,
    num: Number | None = None,
    sharp: Pace | None = None,
    data: Ref = NOTHING,
    base: Ref | None = None,
) -> Saids | None:
    """a 19% fall in lending | une hausse de 5 %"""
    if data is not NOTHING and (not data.named or data.also or data.place):
        return None
    return about((_moved(movement, _sized(m, num), sharp)._replace(against=base),), data)


@rule(
    "base",
    "<versus> <rival>",
    en="(from | on | over) (<time> | <earlier> | <data>) | <grain> (on | over) <again:grain> | <back> | (on | "
    "over) the <grain> | in (a | <integer>) <grain>",
    fr="(sur | en) <integer> <grain> | sur <time> | <back>",
)
def since_when(
    m: Match,
    rival: Ref = NOTHING,
    time: Ref = NOTHING,
    earlier: Ref = NOTHING,
    data: Ref = NOTHING,
    grain: Grain | None = None,
    again: Grain | None = None,
    back: int = 0,
    integer: int = 1,
) -> Ref | None:
    """compared with 1996 | year on year | sur un an"""
    if grain or back:
        return (
            Ref(time=Time("back", number=back or integer * MONTHS[grain or "year"])) if again in (None, grain) else None
        )
    ref = merged(rival, time, earlier, data)
    if ref.place and ref.place.along == (PERIOD,):  # "from its 1997 peak"
        ref = ref._replace(place=None, also=(*ref.also, Said("place", of=ref._replace(also=(), pronoun=False))))
    plain = ref.unmeasured._replace(also=(), pronoun=False, wide=False, role=None) == Ref(time=ref.time)
    return ref if plain and ref.time and ref.time.kind not in ("all", "span", "since") else None


@rule("moving", en="end{s|ed} <time> [<margin>] <higher> than (they | it) (started | began) [it]")
def ended_higher_than_it_began(m: Match, time: Ref, higher: Way, margin: Said | None = None) -> Saids | None:
    """ended the period higher than it began"""
    return about((_moved(Motion(higher), margin, margin and margin.pace),), time) if time.time == Time("all") else None


def based(saids: Saids, base: Ref) -> Saids:
    if any(said.against not in (None, base) for said in saids):
        raise Unfit
    return tuple(said._replace(against=base, of=merged(said.of, base.measure)) for said in saids)


@rule("change", en="<change> (in | over) the [<integer>] <grain> (to | ending | ended) <time>")
def in_the_year_to(m: Match, change: Saids, grain: Grain, time: Ref, integer: int = 1) -> Saids:
    """fell in the year to June 2023"""
    base = Ref(time=Time("back", number=integer * MONTHS[grain]))
    return about(based(change, base), merged(time, fitting(m.world.measures.stocks)))


@rule("change", "<moving>")
def a_verb_of_change(m: Match, moving: Saids) -> Saids:
    """rose"""
    return moving


def _continued(category: str) -> None:
    """`up 5%` and `a rise` go on as `rose` does."""

    def with_its_base(m: Match, so_far: Saids, base: Ref) -> Saids:
        return based(so_far, base)

    def when_and_where(m: Match, so_far: Saids, setting: Ref) -> Saids | None:
        if setting.time and setting.time.kind == "back":
            return None  # "up 5% a year earlier" may date the change or its base
        return None if so_far[-1].change == "base" and so_far[-1].against is None else about(so_far, setting)

    def to_a_level(m: Match, so_far: Saids, figure: Saids) -> Saids | None:
        if any(said.kind in ("value", "share") and said.change == "now" for said in so_far):
            return None
        size, level = so_far[0].amount, figure[0].amount
        if (
            m.language == "fr"
            and len(so_far) == 1
            and size
            and level
            and size.unit == level.unit
            and "pour" not in m.text
        ):
            return None  # "de 5 M€ à 6 M€" gives two levels
        return with_end(so_far, figure, "now")

    def from_a_level(m: Match, so_far: Saids, figure: Saids, setting: Ref = NOTHING, to: Saids = ()) -> Saids | None:
        if any(said.change == "base" for said in so_far) or (
            setting is not NOTHING and setting != Ref(time=setting.time)
        ):
            return None
        found = with_end(based(so_far, setting) if setting.time else so_far, figure, "base")
        return to_a_level(m, found, to) if found and to else found

    own = f"<so_far:{category}>"
    example = {"change": "rose", "move": "up 5%", "a_move": "a rise"}[category]
    for action, tail, english, french in (
        (with_its_base, "on 1996", "[,] <base>", "[,] <base>"),
        (when_and_where, "in 1997", "<setting>", "<setting>"),
        (
            to_a_level,
            "to CZK 5m",
            "[,] (to | to reach  | to stand at) <figure>",
            "[,] (à | pour atteindre | pour se établir à) <figure>",
        ),
        (
            from_a_level,
            "from CZK 5m in 1996",
            "[,] from <figure> [<setting>]",
            "[, passant] de <figure> [<setting>] à <to:figure> | <versus> <figure> <setting>",
        ),
    ):
        action.__name__, action.__doc__ = f"{category}_{action.__name__}", f"{example} {tail}"
        rule(category, en=f"{own} ({english})", fr=f"{own} ({french})")(action)


def with_end(saids: Saids, figure: Saids, end: Literal["now", "base"]) -> Saids | None:
    if len(figure) != 1 or figure[0].of.located or figure[0].of.also:
        return None
    head, (level,) = saids[0], figure
    measure = merged(head.of.measure, level.of.measure)
    level = level._replace(change=end, against=head.against, of=merged(head.of, level.of))
    facet = Ref(facet="share") if level.kind == "share" else NOTHING
    return (*about(saids, merged(measure, facet)), level)


for _category in ("change", "move", "a_move"):
    _continued(_category)


def complete(change: Saids) -> Saids | None:
    """`went` needs both of its ends."""
    if change[0]._replace(of=NOTHING, against=None) != _WENT:
        return change
    return change[1:] if len(change) == 3 else None


@rule(
    "crossing",
    "(<moves> | [est | sont] <goes>) <above> [les | la barre des] <value> | <crosses> <value>",
    en="<crosses> the <value> (mark | threshold | line)",
    fr="<crosses> la barre des <value>",
)
def crossed(
    m: Match, value: Said, moves: Motion | None = None, above: Way | None = None, crosses: Way | None = None
) -> Saids | None:
    """fell below CZK 25m | passed the CZK 20m mark"""
    way = crosses or above
    if not value.amount or value.amount.relation != "=" or (moves and (moves.way != way or moves.pace)):
        return None
    relations: tuple[Relation, Relation] = (">", "<=") if way == "high" else ("<", ">=")
    now, before = (replace(value.amount, relation=each) for each in relations)
    return value._replace(amount=now, change="now"), value._replace(amount=before, change="base", soft=True, cite=None)


@rule("moving", en="advanc{e|es|ed|ing} [by] <num>")
def advanced(m: Match, num: Number) -> Saids | None:
    """advanced 37.3%

    A bank that advances money lends it.
    """
    return (_moved(_UP, _sized(m, num)),) if num.amount.unit == "percent" else None


@rule(
    "moving", en="{recover|rebound}{|s|ed|ing} | bounc{e|es|ed|ing} back", fr="rebond{it|issent|i} | se redress{e|ent}"
)
def rebounded(m: Match) -> Saids:
    """rebounded"""
    return (_moved(Motion("good"))._replace(anew=True),)


@rule("statement", en="the <a_move> (<is> | <be> worth) <num>", fr="<a_move> <is> <num>")
def the_rise_came_to(m: Match, a_move: Saids, num: Number) -> Saids | None:
    """the increase in lending in 1997 came to CZK 12.4m"""
    size = _sized(m, num)
    if len(a_move) > 1 or a_move[0].amount or not size:
        return None
    return (a_move[0]._replace(amount=size.amount, cite=size.cite, of=merged(a_move[0].of, size.of)),)


@rule("statement", en="<first:a_move> (<be> followed by | gave way to) <a_move>")
def one_move_then_another(m: Match, first: Saids, a_move: Saids) -> Saids | None:
    """a rise in 1997 was followed by a 19% fall in 1998"""
    early, late = (saids[0].of.time and saids[0].of.time.days for saids in (first, a_move))
    return first + about(a_move, first[0].of.measure) if early and late and early.end == late.start else None
