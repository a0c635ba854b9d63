"""A request to a query: what was left unsaid is asked about, or assumed and noted."""

from collections.abc import Iterable, Sequence
from typing import Literal

from iris_wot.language.directions import UPWARD
from iris_wot.language.metrics import AMOUNT
from iris_wot.language.names import Fit, Pick
from iris_wot.questions.checks import checked
from iris_wot.questions.comparing import timing_of
from iris_wot.questions.context import Context
from iris_wot.questions.definitions import defined
from iris_wot.questions.formulas import (
    SIZE,
    Cut,
    basis_of,
    count_of,
    grouping_of,
    parts,
    rewritten,
    sizes_of,
    term_of,
    total_of,
)
from iris_wot.questions.lexicon import Measure
from iris_wot.questions.originating import by_origination
from iris_wot.questions.parting import kept_apart
from iris_wot.questions.reading import spell
from iris_wot.questions.recasting import (
    one_by_one,
    recast,
    size_of,
    with_budgets,
    with_cohorts,
    with_its_whole,
    with_vintages,
)
from iris_wot.questions.request import Bound, Only, Request
from iris_wot.questions.wording import word_term
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.query import Filter, Query, Rank, Threshold
from iris_wot.warehouse.source import Value
from iris_wot.warehouse.terms import Average, Bands, Change, Moved, Records, RollForward, Share, Term

#: A longer list of metrics is no help. Any other can still be given in reply.
MAX_METRICS = 8
#: How many `the largest borrowers` are.
LARGEST = 20


def compose(request: Request, context: Context) -> Query:
    request = request._replace(picks=tuple(only._replace(pick=settled(only.pick, context)) for only in request.picks))
    for note in sorted(request.notes):
        context.assume(*note.split("|", 1))
    request = _as_a_list(one_by_one(with_vintages(request, context), context), context)
    request, named = by_origination(request, _metrics(request, context), context)
    named = {key: [recast(n, request, context) for n in names] for key, names in named.items()}
    metrics = list(dict.fromkeys(name for names in named.values() for name in names))
    metrics = with_budgets(metrics, context) if "budget" in request.signs else metrics
    request = with_cohorts(request, metrics, context)
    request = _sized(request, context.catalog.metrics[metrics[0]].fact, context)
    followed = {term.along for name in metrics if isinstance(term := term_of(name), Moved)}
    dimensions = [name for name in (*request.axes, *_compared(request, context)) if name not in followed]
    periods, grain, against = timing_of(request, metrics, context)
    over_time = grain is not None or len(periods) > 1
    dimensions = [name for name in dimensions if name != PERIOD or over_time]
    dimensions += [PERIOD] * (over_time and PERIOD not in dimensions)
    shared = any(any(parts(term_of(name), Share)) for name in metrics)
    split = "split" in request.signs and not any(isinstance(term_of(name), Moved | RollForward) for name in metrics)
    if not dimensions and (request.ranking or request.bounds or split or shared):
        dimensions.append(_which_dimension(request, metrics, context))
    if not against:
        _check_sides(request, metrics, dimensions, context)
    if "count" in request.signs:
        context.choose(
            "The groups that pass a threshold can be listed, but not counted. List them?",
            "On peut lister les groupes qui passent un seuil, pas les compter. Les lister ?",
            {context.say("list them", "les lister"): True},
        )
    rank = _rank(request, named, metrics, dimensions, context)
    thresholds = tuple(_threshold(bound, named, metrics, context) for bound in request.bounds)
    query = Query(
        catalog=context.catalog.name,
        metrics=tuple(dict.fromkeys([*([rank.metric] if rank else []), *metrics])),
        dimensions=tuple(dimensions),
        periods=periods,
        grain=grain,
        filters=filters_of(request.picks, context),
        where=tuple(dict.fromkeys(request.where)),
        thresholds=thresholds,
        rank=rank,
    )

    def dated(term: Term) -> Term:
        open_ended = isinstance(term, Change) and against and term.against == "previous"
        return term.model_copy(update={"against": against}) if isinstance(term, Change) and open_ended else term

    measures = {str(name): rewritten(with_its_whole(term_of(name), request, dimensions), dated) for name in metrics}
    cuts = (*dimensions, *(only.pick.dimension for only in request.picks))
    return checked(kept_apart(defined(query, measures, cuts, context.catalog), context), context)


def _as_a_list(request: Request, context: Context) -> Request:
    """`List the loans` wants each of them, with its size. So does `the 10 largest loans`."""
    first = request.measures[0] if len(request.measures) == 1 else None
    fact = context.lexicon.records(first) if first and first.nouns and not first.aspects else None
    if fact and "listed" in request.signs and not (request.axes or request.bounds or request.ranking):
        request = request._replace(measures=(), axes=(Cut.of(Records(fact=fact)),))
    lists = [each for each in map(grouping_of, request.axes) if isinstance(each, Records)]
    if not lists or request.measures or (request.ranking and request.ranking.measure):
        return request
    catalog, fact = context.catalog, lists[0].fact
    sized = (sizes_of(fact, catalog) or request.ranking) and context.source.records
    term = total_of(_listed_size(fact, context), catalog) if sized else count_of(fact, catalog)
    return request._replace(measures=(Measure(frozenset({context.formula(term)})),))


def _listed_size(fact: str, context: Context) -> str:
    """A tape's loans are listed with what is owed on them, as borrowers are."""
    owed = context.lexicon.owed_on(fact)
    return owed[0] if len(owed) == 1 else size_of(fact, context)


def _sized(request: Request, fact: str, context: Context) -> Request:
    """A size is that of the records which the first metric is of."""

    def axis(name: str) -> str:
        own = grouping_of(name)
        return Cut.of(own.model_copy(update={"of": size})) if isinstance(own, Bands) and own.of in vague else name

    columns = [test.column for test in request.where] + [getattr(grouping_of(n), "of", None) for n in request.axes]
    catalog = context.catalog
    others = [
        name
        for name in columns
        if name in catalog.metrics and catalog.metrics[name].each and catalog.metrics[name].fact != fact
    ]
    alike = [name for name in others if context.lexicon.nouns[fact] & context.lexicon.nouns[catalog.metrics[name].fact]]
    vague = {SIZE, *alike}
    if vague.isdisjoint(columns):
        return request
    size = size_of(fact, context)
    for name in alike[:1]:
        said, own = (catalog.column(each).label.to(context.language) for each in (name, size))
        context.choose(
            f"These records have no {said}. Go by their {own}?",
            f"Ces enregistrements n'ont pas de « {said} ». Prendre « {own} » ?",
            {own: True},
        )
    return request._replace(
        axes=tuple(map(axis, request.axes)),
        within=tuple(map(axis, request.within)),
        where=tuple(
            test.model_copy(update={"column": size if test.column in vague else test.column}) for test in request.where
        ),
    )


def filters_of(picks: Sequence[Only], context: Context) -> tuple[Filter, ...]:
    filters = []
    for name in dict.fromkeys(only.pick.dimension for only in picks):
        kept, dropped = (_values(picks, name, exclude) for exclude in (False, True))
        values = [value for value in kept if value not in dropped] if kept else dropped
        if not values:
            context.refuse(
                f"Every {context.dimension(name)} asked for is also excluded, so nothing is left.",
                f"Tout ce qui est demandé ({context.dimension(name)}) est aussi exclu : il ne reste rien.",
            )
        keys = tuple(value.key for value in values if value.key is not None)
        filters.append(Filter(dimension=name, values=tuple(v.name for v in values), keys=keys, exclude=not kept))
    return tuple(filters)


def _values(picks: Sequence[Only], dimension: str, exclude: bool) -> list[Value]:
    own = (only.pick for only in picks if (only.pick.dimension, only.exclude) == (dimension, exclude))
    return list(dict.fromkeys(value for pick in own for value in pick.values))


def settled(pick: Pick, context: Context) -> Pick:
    what = context.dimension(pick.dimension)
    if pick.either or pick.fit == Fit.GUESS:
        options = {spell(value, pick.dimension, context.source): value for value in pick.values}
        value = context.choose(f"Which {what} is meant?", f"{what.capitalize()} : de quel nom s'agit-il ?", options)
        return Pick(pick.dimension, (value,))
    absent = context.lexicon.absent.get(pick.dimension, ())
    present = tuple(value for value in pick.values if value not in absent)
    if present != pick.values and (pick.listed or not present):
        name = context.quoted(next(value.name for value in pick.values if value in absent))
        context.refuse(
            f"The catalog knows the {what} {name}, but the data has no rows for it.",
            f"Le catalogue connaît {name} ({what}), mais les données n'en ont aucune ligne.",
        )
    return pick._replace(values=present)


def _choose_metric(names: Iterable[str], context: Context) -> str:
    options = {word_term(term_of(name), context): name for name in names}
    return context.choose("Which figure is meant?", "De quel indicateur s'agit-il ?", options, MAX_METRICS)


def _metrics(request: Request, context: Context) -> dict[Measure | None, list[str]]:
    """By the words that name them."""
    catalog, ranking = context.catalog, request.ranking
    cuts = request.cuts
    fitting = [name for name in catalog.metrics if cuts <= set(catalog.cuts(name))]
    selecting = [bound.measure for bound in request.bounds] + [ranking.measure if ranking else None]
    named: dict[Measure | None, list[str]] = {}
    for measure in dict.fromkeys(filter(None, (*request.measures, *selecting))):
        names = [name for name in fitting if name in measure.names]
        names = names if len(names) == len(measure.names) else _narrowed(measure, request, context)
        names = [name for name in names if catalog.metrics[name].flow not in names]
        amounts = [] if measure.aspects or measure.deed else _amounts(measure, names[0], context)
        if ranking and ranking.measure == measure and ranking.way not in ("many", "few"):
            names += amounts  # "top branches by loans": by their number, or by their amount?
        named[measure] = names if len(names) == 1 else [_choose_metric(names, context)]
        if "total" in request.signs and len(request.measures) == 1 and not (ranking or request.bounds):
            named[measure] += amounts  # "total loans" is a number to some and an amount to others, so it gets both
    if named:
        return named
    if not (cuts or request.spans or request.grain or ranking):
        context.refuse("This does not ask for any figure.", "Aucun chiffre n'est demandé.")
    owed = [name for axis in cuts & {*request.axes} for name in context.lexicon.owed_by(axis) if name in fitting]
    if ranking and len(owed) == 1 and ranking.way in ("first", "big", "small"):
        return {None: owed}
    if ranking and ranking.risk:
        fitting = [n for n in fitting if catalog.metrics[n].worse and catalog.metrics[n].kind == "ratio"] or fitting
    elif ranking and ranking.way in ("many", "few") and cuts:
        fitting = [name for name in fitting if catalog.metrics[name].unit == "count"] or fitting
        if len(fitting) == 1:  # `the most common card type`
            return {None: fitting}
    elif ranking and ranking.way in ("big", "small"):
        fitting = [name for name in fitting if catalog.metrics[name].is_money] or fitting
    return {None: [_choose_metric(fitting or catalog.metrics, context)]}


def _narrowed(measure: Measure, request: Request, context: Context) -> list[str]:
    """Of the formulas that some words fit, those that the rest of the request leaves."""
    order = {name: at for at, name in enumerate(context.catalog.metrics)}
    names = sorted(measure.names, key=lambda name: ([order[leaf] for leaf in parts(term_of(name), str)], name))
    kind = "growth" if "relative" in request.signs else request.signs & {"absolute", "amounts", "numbers"} and "change"
    unit = "count" if "numbers" in request.signs else request.signs & {"amounts"} and "money"
    basis = request.basis.names if request.basis else ()
    lasting = bool(request.signs & {"over", "trend"}) and not request.grain
    for kept in (
        [name for name in names if request.cuts <= set(context.catalog.cuts(name))],
        [name for name in names if isinstance(term := term_of(name), Moved) and term.along in request.axes],
        [name for name in names if isinstance(term := term_of(name), Change) and term.op == kind],
        [name for name in names if basis_of(term_of(name)) in basis],
        [name for name in names if context.catalog.metrics[name].unit == unit],
        [name for name in names if isinstance(term_of(name), Average) and lasting],
    ):
        names = [name for name in names if name in kept] or names
    return names


def _amounts(measure: Measure, count: str, context: Context) -> list[str]:
    """The sums of money that a bare noun may also mean."""
    metrics, find = context.catalog.metrics, context.lexicon.vocabulary.metrics.find
    names = (find(measure.nouns, AMOUNT) or find(measure.nouns, AMOUNT, "outstanding")) if measure.nouns else ()
    if context.lexicon.has_flow(Measure(frozenset(names))):  # a tape's loans are first what is owed on them
        names = find((), "outstanding") or names
    return [name for name in sorted(names) if metrics[name].fact == metrics[count].fact]


def _compared(request: Request, context: Context) -> list[str]:
    """Dimensions with several values named, where each is wanted on its own row."""
    kept = [only.pick for only in request.picks if not only.exclude]
    several = [
        pick.dimension
        for at, pick in enumerate(kept)
        if pick.listed or pick.dimension in (p.dimension for p in kept[:at])
    ]
    if "versus" in request.signs and len(request.spans) < 2 and len(kept) == 1 and kept[0].values[1:]:
        several.append(kept[0].dimension)  # `higher for men or for women`
    narrowed = {only.pick.dimension for only in request.picks if not (only.exclude and "severally" in request.signs)}
    signs, apart = request.signs, []
    for name in dict.fromkeys([*several, *sorted(request.throughout - narrowed)]):
        rivals = len([pick for pick in kept if pick.dimension == name]) > 1 and "versus" in signs
        wanted = rivals or "apart" in signs or (len(request.spans) < 2 and bool(signs & {"compare", "versus"}))
        if name in request.axes or ("together" in signs and not rivals):
            continue
        if not wanted and not (not request.axes and (request.ranking or request.bounds or "split" in signs)):
            if "total" in signs or set(request.axes) - {PERIOD} or (request.axes and name not in several):
                continue
            what = context.dimension(name)
            if not context.choose(
                f"Should each {what} be shown separately, or all together as one total?",
                f"Faut-il un chiffre par {what}, ou un seul total ?",
                {context.say("by ", "par ") + what: True, context.say("one total", "un seul total"): False},
            ):
                continue
        apart.append(name)
    return apart


def _which_dimension(request: Request, metrics: list[str], context: Context) -> str:
    fixed = {only.pick.dimension for only in request.picks if not only.exclude}
    cuts = [name for name in context.catalog.cuts(metrics[0]) if name not in fixed]
    if not cuts:
        context.refuse(
            f"There is nothing left to break {context.metric(metrics[0])} down by.",
            f"Il ne reste aucun axe pour ventiler : {context.metric(metrics[0])}.",
        )
    options = {context.say("by ", "par ") + context.dimension(name): name for name in cuts}
    return context.choose("What should the figures be grouped by?", "Selon quel axe faut-il regrouper ?", options)


def _check_sides(request: Request, metrics: list[str], dimensions: list[str], context: Context) -> None:
    kept = [only.pick.dimension for only in request.picks if not only.exclude for _ in only.pick.values]
    sides = PERIOD in dimensions or any(kept.count(name) > 1 for name in dimensions)
    if ("versus" in request.signs and not (sides or request.why)) or (
        "compare" in request.signs and not (dimensions or len(metrics) > 1)
    ):
        context.refuse(
            "A comparison needs two sides: name both periods, or both values of one dimension.",
            "Une comparaison demande deux termes : nommez les deux périodes, ou les deux valeurs d'un même axe.",
        )


def _rank(
    request: Request,
    named: dict[Measure | None, list[str]],
    metrics: list[str],
    dimensions: list[str],
    context: Context,
) -> Rank | None:
    if (ranking := request.ranking) is None:
        return None
    names = named[ranking.measure] if ranking.measure else metrics
    name = names[0] if len(names) == 1 else _choose_metric(names, context)
    order: Literal["top", "bottom"] = "top" if ranking.way in UPWARD else "bottom"
    if ranking.way in ("good", "bad"):
        worse = context.catalog.metrics[name].worse
        if worse is None and ranking.risk:
            context.refuse(
                f"The {context.metric(name)} is no measure of risk. Ask for the highest or the lowest.",
                f"« {context.metric(name)} » ne mesure pas un risque. Demandez les plus élevés ou les plus faibles.",
            )
        order = "top" if (ranking.way == "bad") == (worse == "high") else "bottom"
    within = tuple(name for name in dimensions if name in (ranking.within or request.within))
    within = within if len(within) < len(dimensions) else ()
    own = (name for name in dimensions if name != PERIOD)
    many = any(isinstance(grouping_of(name), Records) or context.catalog.dimensions[name].personal for name in own)
    falls = order == "bottom" and isinstance(term_of(name), Change)  # a full list would start with the rises
    if ranking.keep is None and (many or falls):
        context.assume(f"No number was given, so {LARGEST} are listed.", f"Faute de nombre, {LARGEST} sont listés.")
        return Rank(metric=name, count=LARGEST, order=order, within=within)
    if ranking.keep is None:
        context.assume(
            "No number of groups was given, so all are listed, largest first.",
            "Aucun nombre de groupes n'étant précisé, tous sont listés, par ordre décroissant.",
        )
        return None
    return Rank(metric=name, count=ranking.keep, order=order, within=within)


def _threshold(bound: Bound, named: dict[Measure | None, list[str]], metrics: list[str], context: Context) -> Threshold:
    amount, catalog = bound.amount, context.catalog
    unit = {"money": "money", "percent": "percent", "points": "percent"}.get(amount.unit)
    names = named[bound.measure] if bound.measure else metrics
    fitting = [name for name in names if unit in (None, catalog.metrics[name].unit.replace("points", "percent"))]
    if not fitting or (amount.currency and catalog.currency not in amount.currency):
        label = context.metric(names[0])
        context.refuse(
            f"The threshold is not in the unit of the {label}. Amounts are in {catalog.currency}.",
            f"Le seuil n'est pas dans l'unité de l'indicateur ({label}). Les montants sont en {catalog.currency}.",
        )
    metric, number = fitting[0] if len(fitting) == 1 else _choose_metric(fitting, context), amount.value
    if catalog.metrics[metric].unit in ("percent", "points") and unit is None and number:
        number = number / 100 if abs(number) > 1 else number
        said = f"{(number * 100).normalize():f} %"
        context.assume(f"The threshold was read as {said}.", f"Le seuil a été lu comme {said}.")
    return Threshold.model_validate({"metric": metric, "op": amount.relation, "value": f"{number.normalize():f}"})
