"""Words that recast the measures of a whole request: `as a share`, `in amounts`, `in %`, `cumulative`."""

from datetime import date

from iris_wot.language.names import Pick
from iris_wot.language.periods import DAY
from iris_wot.questions.context import Context
from iris_wot.questions.formulas import (
    Cut,
    basis_of,
    count_of,
    grouping_of,
    parts,
    rebased,
    rewritten,
    sizes_of,
    term_of,
    total_of,
)
from iris_wot.questions.lexicon import Measure
from iris_wot.questions.request import Only, Ranking, Request
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.windows import divided
from iris_wot.warehouse.periods import containing
from iris_wot.warehouse.source import Value
from iris_wot.warehouse.terms import (
    Change,
    Concentration,
    DatePart,
    Difference,
    EverRate,
    Filtered,
    Moved,
    Ratio,
    Running,
    Share,
    Term,
)


def recast(name: str, request: Request, context: Context) -> str:
    term, signs, own = term_of(name), request.signs, context.catalog.metrics[name]
    absolute = bool(signs & {"absolute", "amounts", "numbers"})
    compared = "versus" in signs and (len(request.spans) > 1 or not request.picks) and "relative" in signs
    selects = bool(request.ranking or request.bounds or signs & {"yearly", "stepped"})
    said = ("change" in signs and (absolute or "relative" in signs)) or ("delta" in signs and selects) or compared
    if {"trend", "relative"} <= signs and own.unit != "percent" and not isinstance(term, Change):
        ends = len(request.spans) > 1 or any(span.ends for span in request.spans)
        said = ends or context.choose(
            "In percent of the earlier value, or of the total?",
            "En pourcentage de la valeur précédente, ou du total ?",
            {context.say("growth", "croissance"): True, context.say("share", "part"): False},
        )
    said = said or ({"trend", "absolute"} <= signs and own.unit == "percent")  # only a rate's change is in points
    ranged = len(request.spans) == 1 and request.spans[0].ends and not (request.grain or "trend" in signs)
    said = said or bool(
        "delta" in signs and ranged and request.cuts & {*request.axes} and context.catalog.is_stock(name)
    )
    if said and not (request.why or isinstance(term, Change)):
        term = Change(op="change", of=term)
    if isinstance(term, Change):
        relative = "relative" in signs
        if relative and own.unit in ("percent", "points") and term.op == "change":
            options = {context.say("in points", "en points"): False, context.say("relative", "en relatif"): True}
            relative = context.choose(
                "Is the change in that rate wanted in points, or relative to its earlier value?",
                "La variation de ce taux est-elle voulue en points, ou en relatif ?",
                options,
            )
        op = "growth" if relative else "change" if absolute else term.op
        things = context.catalog.metrics[context.formula(term.of)].unit == "count" and "amounts" in signs
        return context.formula(
            term.model_copy(update={"op": op, "of": _rebased(term.of, request, context) if things else term.of})
        )
    if request.basis or signs & {"amounts", "numbers"}:
        term = _rebased(term, request, context)
    if "running" in signs and (request.spans or request.grain or "trend" in signs) and not any(parts(term, Running)):
        term = Running(of=term)
    if isinstance(term, Moved) and signs & {"share", "relative"}:
        term = term.model_copy(update={"op": "move_rate"}) if term.start or term.end else term
    elif signs & {"share", "relative"} and own.unit != "percent":
        term = Share(of=term)
    return context.formula(term)


def one_by_one(request: Request, context: Context) -> Request:
    """`The share of the top 5 banks, bank by bank` is each one's share."""
    found = [term_of(name) for each in request.measures for name in each.names]
    top = found[0] if len(found) == 1 and not request.ranking else None
    if not (isinstance(top, Concentration) and top.top and (top.along in request.axes or "apart" in request.signs)):
        return request
    share = Measure(frozenset({context.formula(Share(of=top.of))}))
    axes = tuple(dict.fromkeys((top.along, *request.axes)))
    within = tuple(name for name in axes if name != top.along)
    return request._replace(measures=(share,), axes=axes, ranking=Ranking("high", top.top, share), within=within)


def with_budgets(metrics: list[str], context: Context) -> list[str]:
    """Each figure, then its budget, the difference and the ratio."""
    found = []
    known = context.source.catalog.metrics
    for name in metrics:
        if name in known and known[name].apart:  # of a column that holds both, it is the actual's rows that are meant
            name = next((n for n, each in known.items() if each.budget and each.value == known[name].value), name)
        budget, label = context.catalog.metrics[name].budget, context.metric(name)
        if not budget:
            context.refuse(
                f"The catalog has no budget for the {label}.", f"Le catalogue n'a pas de budget pour : {label}."
            )
        found += [name, budget, context.formula(Difference(of=name, less=budget))]
        found.append(context.formula(Ratio(of=name, per=budget)))
    return found


def with_cohorts(request: Request, metrics: list[str], context: Context) -> Request:
    """A curve has no steps in time, so those of `quarterly vintage curves` are its vintages'."""
    curve = next((curve for name in metrics for curve in parts(term_of(name), EverRate)), None)
    if not (curve and request.grain):
        return request
    cut = Cut.of(DatePart(of=context.catalog.facts[curve.fact].originated or "", grain=request.grain))
    return request._replace(axes=tuple(cut if name == PERIOD else name for name in request.axes), grain=None)


def with_vintages(request: Request, context: Context) -> Request:
    """`By vintage since 2023` may say which vintages, or the period of the figures."""
    cuts = [(name, own) for name in request.axes if isinstance(own := grouping_of(name), DatePart)]
    if len(cuts) != 1 or len(request.spans) != 1 or request.grain or request.why:
        return request
    (cut, part), (span,) = cuts[0], request.spans
    if span.note or not (span.ends or span.months > 12) or "over" in request.signs:
        return request
    start, end = span.start or date(1900, 1, 1), span.end or context.catalog.as_of + DAY
    whole = containing(start, part.grain).start == start and (not span.end or containing(end, part.grain).start == end)
    if not whole or not context.choose(
        "Do those dates say which vintages, or the period of the figures?",
        "Ces dates désignent-elles les millésimes, ou la période des chiffres ?",
        {context.say("the vintages", "les millésimes"): True, context.say("the period", "la période"): False},
    ):
        return request
    values = tuple(Value(name=step.label) for step in divided((start, end), part.grain, 1))
    return request._replace(spans=(), picks=(*request.picks, Only(Pick(cut, values))))


def size_of(fact: str, context: Context) -> str:
    """The column that a record's size is."""
    options = {
        context.catalog.column(name).label.to(context.language): name for name in sizes_of(fact, context.catalog)
    }
    if not options:
        context.refuse("Those records have no amount.", "Ces enregistrements n'ont pas de montant.")
    if len(options) == 1:
        return next(iter(options.values()))
    return context.choose("Which amount is meant?", "De quel montant s'agit-il ?", options)


def with_its_whole(term: Term, request: Request, dimensions: list[str]) -> Term:
    """A share is within the groups that were said with `each`, or those beside the groups whose share it is."""
    axes = [name for name in dimensions if name != PERIOD]

    def placed(part: Term) -> Term:
        if not isinstance(part, Share):
            return part
        said = part.within or ([name for name in axes if name != request.among] if request.among else request.within)
        within = tuple(name for name in axes if name in said)
        return part.model_copy(update={"within": within if len(within) < len(axes) else ()})

    return rewritten(term, placed)


def _rebased(term: Term, request: Request, context: Context) -> Term:
    catalog = context.catalog
    old = basis_of(term) or (term.of if isinstance(term, Filtered) else term)
    own = catalog.metrics[context.formula(old)]
    wanted = "count" if "numbers" in request.signs else "money"
    if request.basis:
        names = sorted(request.basis.names)
        names = [name for name in names if catalog.metrics[name].fact == own.fact] or names
        if basis_of(term) is None or names[1:]:
            context.refuse(
                "Only a share or a movement can be measured in another figure, and that must be one figure.",
                "Seuls une part ou un mouvement se mesurent dans un autre indicateur, et dans un seul.",
            )
        new = term_of(names[0])
    elif own.unit == wanted:
        return term
    elif own.additive and isinstance(old, str) and not own.where:
        new = count_of(own.fact, catalog) if wanted == "count" else total_of(size_of(own.fact, context), catalog)
    else:
        label = own.label.to(context.language)
        context.refuse(
            f"The {label} is defined one way, and cannot be given "
            f"{'by number' if wanted == 'count' else 'in amounts'}.",
            f"« {label} » n'a qu'une définition, et ne se donne pas "
            f"{'en nombre' if wanted == 'count' else 'en montant'}.",
        )
    return rebased(term, new)
