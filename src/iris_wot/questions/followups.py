"""A follow-up is a request laid over the one before it. What it does not mention stays."""

from iris_wot.language.directions import Way
from iris_wot.language.names import Pick
from iris_wot.language.numbers import Amount
from iris_wot.questions.context import Context, Declined
from iris_wot.questions.definitions import as_asked
from iris_wot.questions.formulas import Cut, grouping_of, part_of_whole, rewritten, term_of
from iris_wot.questions.lexicon import Measure
from iris_wot.questions.request import Bound, Only, Ranking, Request, Sign, Span
from iris_wot.questions.wording import word_term
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import Period, between, containing
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.source import Source, Value
from iris_wot.warehouse.terms import Average, Change, Concentration, DatePart, RollForward, Running, Share, Term

_CHANGES: set[Sign] = {"trend", "change", "earlier", "yearly", "together", "total", "ever", "apart", "all", "now"}
_RECASTS: set[Sign] = {"share", "relative", "absolute", "amounts", "numbers", "running", "budget"}


def request_of(query: Query, source: Source) -> Request | None:
    """None where it has a measure that words cannot build on."""
    query, context = as_asked(query), Context(source, query.language)
    catalog, periods = context.catalog, list(query.periods)

    def undated(term: Term) -> Term:
        if not (isinstance(term, Change) and isinstance(term.against, Period)):
            return term
        periods.insert(0, term.against)
        return term.model_copy(update={"against": "previous"})

    try:
        names = {name: context.formula(rewritten(each.term, undated)) for name, each in query.measures.items()}
    except Declined:
        return None
    names |= {name: Cut.of(grouping) for name, grouping in query.groupings.items()}

    def own(name: str) -> str:
        return names.get(name, name)

    def measure(name: str) -> Measure:
        return Measure(frozenset({own(name)}))

    picks = []
    for one in query.filters:
        values = (Value(name=n, key=k) for n, k in zip(one.values, one.keys or [None] * len(one.values), strict=True))
        picks.append(Only(Pick(own(one.dimension), tuple(values)), one.exclude))
    bounds = [
        Bound(
            Amount(
                one.value,
                unit="percent" if catalog.metrics[own(one.metric)].unit in ("percent", "points") else "plain",
                relation=one.op,
            ),
            measure(one.metric),
        )
        for one in query.thresholds
    ]
    rank, ranking = query.rank, None
    if rank:
        way: Way = "high" if rank.order == "top" else "low"
        ranking = Ranking(way, rank.count, measure(rank.metric), within=tuple(map(own, rank.within)))
    return Request(
        measures=tuple(map(measure, query.metrics)),
        axes=tuple(own(name) for name in query.dimensions if name != PERIOD or query.grain),
        picks=tuple(picks),
        spans=tuple(Span(period.start, period.end) for period in dict.fromkeys(periods)),
        signs=frozenset({"versus"} if len(periods) > len(query.periods) else ()),
        where=query.where,
        bounds=tuple(bounds),
        grain=query.grain,
        ranking=ranking,
    )


def continues(request: Request) -> bool:
    """A turn that names no metric, or opens as "and..." does, leans on the one before. Any other stands alone."""
    selects = bool(request.ranking or request.bounds) and not request.axes
    return not request.measures or "continues" in request.signs or selects


def overlay(base: Request, turn: Request, context: Context) -> Request:
    turn = _of_the_same_kind(base, _of_a_vintage(base, turn, context), context)
    signs, adds = turn.signs, "also" in turn.signs
    parts = (turn.measures, turn.axes, turn.spans, turn.picks, turn.bounds, turn.ranking, turn.why, signs & _CHANGES)
    if not (any(parts) or turn.where or turn.basis or signs & _RECASTS):
        context.refuse(
            "This changes nothing in the question before it. Name a figure, a breakdown, a filter or a period.",
            "Cela ne change rien à la question précédente. Nommez un indicateur, un axe, un filtre ou une période.",
        )
    if "amounts" in signs and not turn.measures:
        base = _in_amounts(base, context)
    selects = bool(turn.bounds or turn.ranking) and "instead" not in signs
    measures = (*(base.measures if adds or selects or not turn.measures else ()), *turn.measures)
    totals = bool(signs & {"together", "total"}) and not (turn.axes or turn.measures or turn.picks or turn.spans)
    # `Top 2 in each region` and `as a share within each region` are said of the groups that there are.
    inside_those = turn.axes == turn.within and bool(turn.ranking or signs & {"share", "relative"})
    keeps_axes = (adds or not turn.axes or inside_those) and not totals
    axes = tuple(dict.fromkeys((*(base.axes if keeps_axes else ()), *turn.axes)))
    spans, more = _spans(base, turn, context)
    names = {each.names for each in measures}
    if "versus" in base.signs and not turn.spans and spans == base.spans:
        more = {"versus"}  # the two ends of a change

    ranking, old = turn.ranking, base.ranking
    ranked_by = old.measure if old and old.measure and old.measure.names in names else None
    inside = [name for name in (*(old.within if old else ()), *turn.within) if name in axes and axes[1:]]
    one_axis = len(set(axes) - set(inside)) == 1 and (PERIOD in axes) == (PERIOD in base.axes) and len(spans) < 2
    if ranking and old:
        ranking = ranking._replace(
            measure=ranking.measure or ranked_by, keep=ranking.keep or old.keep, within=old.within
        )
    elif old and one_axis and not signs & {"all", "earlier", "yearly", "trend", "versus"}:
        ranking = old._replace(measure=ranked_by)
    elif old and not totals and "all" not in signs:
        context.assume(
            "The ranking no longer applies: all groups are shown.",
            "Le classement ne s'applique plus : tous les groupes sont montrés.",
        )
    kept = [bound for bound in base.bounds if bound.measure and bound.measure.names in names]
    return Request(
        measures=measures,
        axes=axes,
        picks=_picks(base, turn),
        spans=spans,
        bounds=turn.bounds or tuple(kept if axes and "all" not in signs else ()),
        signs=signs | more,
        throughout=turn.throughout - {only.pick.dimension for only in base.picks},
        where=(*(test for test in base.where if test.column not in {t.column for t in turn.where}), *turn.where),
        within=turn.within,
        notes=turn.notes,
        among=turn.among,
        basis=turn.basis,
        grain=turn.grain or (base.grain if keeps_axes else None),
        ranking=ranking,
        why=turn.why,
    )


def _of_a_vintage(base: Request, turn: Request, context: Context) -> Request:
    """After vintages, `what about 2023?` may name one of them or the period."""
    cuts = (*base.axes, *(only.pick.dimension for only in base.picks))
    periods = [between(span.start, span.end) for span in turn.spans if span.start and span.end]
    dates = [cut for cut in cuts if isinstance(grouping_of(cut), DatePart)]
    for cut in dates[:1] if len(periods) == len(turn.spans) == 1 and not turn.measures else ():
        own, (period,) = grouping_of(cut), periods
        if (
            isinstance(own, DatePart)
            and containing(period.start, own.grain) == period
            and context.choose(
                f"Is {period.label} the vintage, or the period of the figures?",
                f"{period.label} est-il le millésime, ou la période des chiffres ?",
                {context.say("the vintage", "le millésime"): True, context.say("the period", "la période"): False},
            )
        ):
            return turn._replace(spans=(), picks=(*turn.picks, Only(Pick(cut, (Value(name=period.label),)))))
    return turn


def _of_the_same_kind(base: Request, turn: Request, context: Context) -> Request:
    """After a growth or a roll-forward, `what about deposits?` may want the same of them, or the figure itself."""
    if (
        len(base.measures) != 1
        or len(turn.measures) != 1
        or turn.signs & {"also", "whole"}
        or turn.ranking
        or turn.bounds
    ):
        return turn
    old, names = term_of(min(base.measures[0].names)), turn.measures[0].names
    if (
        not isinstance(old, Change | Share | Running | Average | Concentration | RollForward)
        or not turn.has(str)
        or len(names) > 1
    ):
        return turn
    try:
        same = context.formula(old.model_copy(update={"of": min(names)}))
    except Declined:
        return turn
    options = {word_term(term_of(name), context): name for name in (same, min(names))}
    name = context.choose("Which figure is meant?", "De quel indicateur s'agit-il ?", options)
    return turn._replace(measures=(Measure(frozenset({name})),))


def _in_amounts(base: Request, context: Context) -> Request:
    """After a share of money, `in amounts` wants the money itself."""

    def plain(measure: Measure) -> Measure:
        term = term_of(min(measure.names)) if len(measure.names) == 1 else ""
        part = term.of if isinstance(term, Share) else part_of_whole(term)
        name = part and context.formula(part)
        return Measure(frozenset({name})) if name and context.catalog.metrics[name].is_money else measure

    old = base.ranking
    ranking = old._replace(measure=plain(old.measure)) if old and old.measure else old
    return base._replace(measures=tuple(map(plain, base.measures)), ranking=ranking)


def _spans(base: Request, turn: Request, context: Context) -> tuple[tuple[Span, ...], set[Sign]]:
    """A period with no year is of the year that was last asked about."""
    year_start, signs = context.catalog.fiscal_year_start, turn.signs
    own = tuple(span.within(base.spans[-1], year_start) if base.spans else span for span in turn.spans)
    if signs & {"ever", "now"} and not own and "versus" not in signs:
        return (), set()
    if signs & {"versus", "compare"} and len(own) == 1:
        return (*base.spans[-1:], *own), {"versus"} if base.spans or own[0].note == "previous" else {"versus", "now"}
    if own and not ("also" in signs and base.spans):
        return own, set()
    spans = (*base.spans, *own)
    return spans, {"periods apart"} if len(spans) > 1 and "together" not in signs else set()


def _picks(base: Request, turn: Request) -> tuple[Only, ...]:
    widens = bool(turn.signs & {"also", "versus"})
    replaced = {only.pick.dimension for only in turn.picks if not only.exclude}
    cleared = turn.throughout | (set(turn.axes) if "all" in turn.signs else set())
    picks, own = [], list(turn.picks)
    for old, exclude in base.picks:
        if exclude and "also" in turn.signs and old.dimension in replaced:  # "add Lyon" puts back what was excluded
            back = {v.name for only in own if only.pick.dimension == old.dimension for v in only.pick.values}
            own = [only for only in own if only.pick.dimension != old.dimension]
            old = old._replace(values=tuple(value for value in old.values if value.name not in back))
        elif (old.dimension in replaced and not widens) or old.dimension in cleared:
            continue
        if old.values:
            picks.append(Only(old._replace(listed="apart" in turn.signs and len(old.values) > 1), exclude))
    return (*picks, *own)
