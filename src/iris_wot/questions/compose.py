"""A draft to a query: what was left unsaid is asked about, or assumed and noted."""

from collections import Counter
from typing import Literal

from iris_wot.questions.checks import checked
from iris_wot.questions.context import Context
from iris_wot.questions.draft import Draft
from iris_wot.questions.metrics import choose_metric, knows, metric_from
from iris_wot.questions.selections import LOW
from iris_wot.questions.values import Pick, nouns_of
from iris_wot.questions.windows import windows_of
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.query import Filter, Query, Rank, Threshold

_APART = {"apart", "compare", "versus", "more", "split"}


def compose(draft: Draft, context: Context) -> Query:
    metrics = _metrics(draft, context)
    dimensions = [*draft.dimensions, *_compared(draft, context)]
    periods, grain = windows_of(draft, metrics, context)
    over_time = grain is not None or len(periods) > 1
    dimensions = [name for name in dimensions if name != PERIOD or over_time]
    dimensions += [PERIOD] * (over_time and PERIOD not in dimensions)
    if not dimensions and (draft.ranking or draft.bounds or draft.signs & {"whom", "split"}):
        dimensions.append(_which_dimension(draft, metrics, context))
    _check_comparison(draft, metrics, dimensions, context)
    rank = _rank(draft, metrics, context)
    query = Query(
        catalog=context.catalog.name,
        metrics=tuple(dict.fromkeys([*([rank.metric] if rank else []), *metrics])),
        dimensions=tuple(dimensions),
        periods=periods,
        grain=grain,
        filters=filters_of(draft.picks, context),
        thresholds=_thresholds(draft, metrics, context),
        rank=rank,
    )
    return checked(query, context)


def filters_of(picks: list[Pick], context: Context) -> tuple[Filter, ...]:
    filters = []
    for name in dict.fromkeys(pick.dimension for pick in picks):
        kept, dropped = (
            list(
                dict.fromkeys(v for pick in picks if (pick.dimension, pick.exclude) == (name, out) for v in pick.values)
            )
            for out in (False, True)
        )
        values = [value for value in kept if value not in dropped] if kept else dropped
        if not values:
            context.refuse(
                f"Every {context.dimension(name)} asked for is also excluded, so nothing is left.",
                f"Tout ce qui est demandé ({context.dimension(name)}) est aussi exclu : il ne reste rien.",
                firm=True,
            )
        keys = tuple(value.key for value in values if value.key is not None)
        filters.append(Filter(dimension=name, values=tuple(v.name for v in values), keys=keys, exclude=not kept))
    return tuple(filters)


def _metrics(draft: Draft, context: Context) -> list[str]:
    catalog = context.catalog
    if draft.metrics:
        names = [mention.name for mention in draft.metrics]
        if len(names) == 1 and draft.metrics[0].bare and "total" in draft.signs and not (draft.ranking or draft.bounds):
            # "Total loans" is a number to some and an amount to others, so it gets both.
            names += [
                name
                for name in _amounts(draft, context)
                if catalog.metrics[name].fact == catalog.metrics[names[0]].fact
            ]
        return names
    nouns = {noun for pick in draft.picks if not pick.exclude for noun in nouns_of(pick, context)}
    if draft.words and (hinted := metric_from(draft.words, nouns, context)):
        return [hinted]
    cuts = {*draft.dimensions, *(pick.dimension for pick in draft.picks)} - {PERIOD}
    if not (draft.dimensions or draft.picks or draft.spans or draft.words - context.vocabulary.optional):
        examples = "" if context.source.scope else "; ".join(map(context.quoted, catalog.examples[:2]))
        context.refuse(
            f"This does not ask for any figure. {context.offer()}" + (f" For example: {examples}." if examples else ""),
            f"Aucun chiffre n'est demandé. {context.offer()}" + (f" Par exemple : {examples}." if examples else ""),
        )
    aspects = {word for word in draft.words if word in ("#amount", "#count", "#rate", "#average")}
    fitting = [name for name in catalog.metrics if cuts <= set(catalog.cuts(name))] or list(catalog.metrics)
    fitting = [name for name in fitting if aspects <= knows(name, context)] or fitting
    fitting = [name for name in fitting if nouns & knows(name, context)] or fitting
    sense = draft.ranking.sense if draft.ranking else None
    if sense in ("riskiest", "safest"):
        fitting = [
            name for name in fitting if catalog.metrics[name].worse and catalog.metrics[name].kind == "ratio"
        ] or fitting
    elif sense in ("largest", "smallest"):
        fitting = [name for name in fitting if catalog.metrics[name].unit == "money"] or fitting
    if len(fitting) > 1 or not (aspects or sense):
        return [choose_metric(fitting, context)]
    label = context.metric(fitting[0])
    context.assume(f"No figure was named, so {label} is used.", f"Faute d'indicateur nommé, on retient : {label}.")
    return fitting


def _amounts(draft: Draft, context: Context) -> list[str]:
    """The sums of money that a bare noun ("loans") may also mean."""
    nouns, vocabulary = draft.words & context.vocabulary.counted, context.vocabulary
    return [
        name
        for name, metric in context.catalog.metrics.items()
        if metric.unit == "money" and metric.kind == "sum" and not metric.worse and nouns & knows(name, context)
        if any(bag - {"#amount"} - vocabulary.optional <= nouns for bag in vocabulary.bags[name])
    ]


def _compared(draft: Draft, context: Context) -> list[str]:
    """Dimensions with several values named, where each is wanted on its own row."""
    named = Counter(
        pick.dimension for pick in dict.fromkeys(p._replace(labelled=False) for p in draft.picks) if not pick.exclude
    )
    apart = []
    for name in (name for name, count in named.items() if count > 1 and name not in draft.dimensions):
        signs = draft.signs - (
            {"versus", "compare", "more"} if len(draft.spans) > 1 and "together" in draft.signs else set()
        )
        signs -= {"split"} if draft.dimensions else set()
        if "together" in signs and not signs & {"versus", "apart"}:
            continue
        signs |= {"apart"} if "repeated" in signs and not signs & {"total", "or"} else set()
        if not signs & _APART and not ((draft.ranking or draft.bounds) and not draft.dimensions):
            if signs & {"total", "or"} or set(draft.dimensions) - {PERIOD}:
                continue
            what = context.dimension(name)
            if not context.choose(
                f"Should each {what} be shown separately, or all together as one total?",
                f"Faut-il un chiffre par {what}, ou un seul total ?",
                context.apart_or_together(name),
            ):
                continue
        apart.append(name)
    return apart


def _which_dimension(draft: Draft, metrics: list[str], context: Context) -> str:
    fixed = {pick.dimension for pick in draft.picks if not pick.exclude}
    cuts = [name for name in context.catalog.cuts(metrics[0]) if name not in fixed]
    if not cuts:
        context.refuse(
            f"There is nothing left to break {context.metric(metrics[0])} down by.",
            f"Il ne reste aucun axe pour ventiler : {context.metric(metrics[0])}.",
        )
    options = {context.say("by ", "par ") + context.dimension(name): name for name in cuts}
    return context.choose("What should the figures be grouped by?", "Selon quel axe faut-il regrouper ?", options)


def _check_comparison(draft: Draft, metrics: list[str], dimensions: list[str], context: Context) -> None:
    """A comparison needs two sides, and groups cannot be chosen by how they moved."""
    several = any(n > 1 for n in Counter(pick.dimension for pick in draft.picks if not pick.exclude).values())
    sides = PERIOD in dimensions or several or (len(metrics) > 1 and not draft.picks)
    if (draft.signs & {"versus", "more"} and not sides) or (
        "compare" in draft.signs and not (sides or dimensions or len(metrics) > 1)
    ):
        context.refuse(
            "A comparison needs two sides: name both periods, or both values of one dimension.",
            "Une comparaison demande deux termes : nommez les deux périodes, ou les deux valeurs d'un même axe.",
        )
    if "more" in draft.signs and len(metrics) > 1 and dimensions and not several and PERIOD not in dimensions:
        context.refuse(
            "Groups cannot be selected by one figure against another. Ask for both, by group.",
            "On ne peut pas retenir des groupes en comparant deux indicateurs. Demandez les deux, par groupe.",
        )
    selects = draft.ranking or draft.bounds or ("which" in draft.signs and not several and dimensions != [PERIOD])
    if selects and draft.signs & {"change", "more"} and not (several and "change" not in draft.signs):
        context.refuse(
            "Groups can be ranked or selected by a figure, but not by its change. Compare two periods instead.",
            "On peut classer ou retenir des groupes selon un chiffre, pas selon sa variation. Comparez deux périodes.",
        )


def _rank(draft: Draft, metrics: list[str], context: Context) -> Rank | None:
    if (ranking := draft.ranking) is None:
        return None
    name = ranking.metric or (metrics[0] if len(metrics) == 1 else choose_metric(metrics, context))
    catalog = context.catalog
    if any(mention.name == name and mention.bare for mention in draft.metrics) and ranking.sense not in (
        "most",
        "fewest",
    ):
        # "Top branches by loans": by their number, or by their amount?
        amounts = _amounts(draft, context)
        name = choose_metric([name, *amounts], context) if amounts else name
    order: Literal["top", "bottom"] = "bottom" if ranking.sense in LOW else "top"
    if ranking.sense in ("best", "worst", "riskiest", "safest"):
        worse = catalog.metrics[name].worse
        if worse is None and ranking.sense in ("riskiest", "safest"):
            context.refuse(
                f"The {context.metric(name)} is no measure of risk. Ask for the highest or the lowest.",
                f"« {context.metric(name)} » ne mesure pas un risque. Demandez les plus élevés ou les plus faibles.",
            )
        order = "top" if (ranking.sense in ("worst", "riskiest")) == (worse == "high") else "bottom"
    if ranking.count is None and not draft.dimensions:
        return Rank(metric=name, count=1, order=order)
    if ranking.count is None:
        context.assume(
            "No number of groups was given, so all are listed, largest first.",
            "Aucun nombre de groupes n'étant précisé, tous sont listés, par ordre décroissant.",
        )
        return None
    return Rank(metric=name, count=ranking.count, order=order)


def _thresholds(draft: Draft, metrics: list[str], context: Context) -> tuple[Threshold, ...]:
    made = []
    for name, (op, (number, unit)) in draft.bounds:
        units = {"money": ("money",), "percent": ("percent",), "large": ("money", "count", "number")}.get(unit or "")
        fitting = [m for m in ([name] if name else metrics) if not units or context.catalog.metrics[m].unit in units]
        if not fitting:
            label = context.metric(name or metrics[0])
            context.refuse(
                f"The threshold is not in the unit of the {label}. Name the figure that it applies to.",
                f"Le seuil n'est pas dans l'unité de l'indicateur ({label}). Nommez celui auquel il s'applique.",
            )
        metric = fitting[0] if len(fitting) == 1 else choose_metric(fitting, context)
        if context.catalog.metrics[metric].unit == "percent" and unit is None and number:
            number = number / 100 if number > 1 else number
            said = f"{(number * 100).normalize():f} %"
            context.assume(f"The threshold was read as {said}.", f"Le seuil a été lu comme {said}.")
        made.append(Threshold.model_validate({"metric": metric, "op": op, "value": f"{number.normalize():f}"}))
    return tuple(made)
