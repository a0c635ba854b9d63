"""What a period means on a loan tape, which is the book at a date and also tells when each loan was made.

| Asked of | With | Is |
| --- | --- | --- |
| The original amount | `by year`, or a period that has no snapshot | Its flow: what was lent then |
| The number of loans | `by year`, on a tape of one date | Its flow: the new loans |
| Either | Any other period that could mean both | Asked about |
| A balance or a rate | A period that the tape does not have | Never a flow. The loans' own dates are offered |
"""

from iris_wot.questions.context import Context
from iris_wot.questions.dating import on_days
from iris_wot.questions.formulas import Cut, grouping_of, term_of
from iris_wot.questions.lexicon import LENDING, Measure
from iris_wot.questions.request import NOTHING, Request
from iris_wot.questions.wording import word_grouping
from iris_wot.reports.dates import day_name
from iris_wot.warehouse import terms
from iris_wot.warehouse.catalog import PERIOD, Catalog
from iris_wot.warehouse.terms import Term

Named = dict[Measure | None, list[str]]

_STANDING = frozenset({"end", "now", "held", "last close", "present"})
_MOVING = frozenset({"change", "delta", "yearly", "stepped", "earlier"})
_BETWEEN_DATES = terms.Change | terms.Running | terms.Average | terms.Moved | terms.RollForward | terms.EverRate


def by_origination(request: Request, named: Named, context: Context) -> tuple[Request, Named]:
    catalog, signs = context.catalog, request.signs
    stocks = [name for names in named.values() for name in names if catalog.is_stock(name)]
    facts = {fact for name in stocks for fact in catalog.facts_of(name)}
    if len(facts) != 1 or not facts <= context.lexicon.tapes.keys() & context.source.coverage.keys():
        return request, named
    timed = request.spans or request.grain or signs & {"trend", "running"}
    done = any(key and key.deed in LENDING for key, names in named.items() if set(names) & set(stocks))
    at_a_date = signs & _STANDING or any(span.note in ("asof", "end", "middle") for span in request.spans)
    if not timed or at_a_date or request.why:
        return request, named
    fact = facts.pop()
    days, said = context.source.coverage[fact].snapshots, context.language
    held = [d for d in days for span in request.spans if (span.start or d) <= d and (not span.end or d < span.end)]
    own = [part for name in stocks for part in terms.parts_of(term_of(name))]
    moving = bool(signs & _MOVING) or any(isinstance(part, _BETWEEN_DATES) for part in own)
    flows = _as_flows(request, stocks, context.lexicon.tapes[fact], catalog)
    if not flows:
        lacking = not days[1:] and (
            request.grain or (request.spans and not held) or any(s.since for s in request.spans)
        )
        return _by_their_own_dates(request, fact, context) if lacking and not moving else request, named
    leaves = [part if isinstance(part, str) else part.of for part in own if isinstance(part, str | terms.Aggregate)]
    money = all(catalog.metrics[name].unit != "count" for name in leaves)
    stepped = bool(request.grain or "running" in signs or (money and not request.spans))
    if not (money or done) and (days[1:] or moving or not (stepped or request.spans)):
        return request, named
    if held and not done and all(span.months <= (0 if money else 1) for span in request.spans):
        return request, named
    if not (done or (stepped and not days[1:]) or (money and request.spans and not held)):
        options = {context.say("the loans made then", "les prêts octroyés alors"): True}
        if held or days[1:]:
            when = day_name((held or days)[-1], said)
            standing = context.say(f"the book at {when}", f"le portefeuille au {when}")
            options[context.say("the book at each date", "le portefeuille à chaque date") if stepped else standing] = (
                False
            )
        if not context.choose(
            "Is this about the loans that were made then?" + " Or about the book as it stood?" * (len(options) > 1),
            "S'agit-il des prêts octroyés alors ?" + " Ou du portefeuille à cette date ?" * (len(options) > 1),
            options,
        ):
            return request, named
    context.assume(
        "Each loan counts when it was made. Those that the data no longer holds are missing.",
        "Chaque prêt compte à sa date d'octroi. Ceux qui ne sont plus dans les données manquent.",
    )
    request, twins = flows
    return request, {key: [context.formula(twins[n]) if n in twins else n for n in own] for key, own in named.items()}


def _as_flows(
    request: Request, stocks: list[str], flow: str, catalog: Catalog
) -> tuple[Request, dict[str, Term]] | None:
    """None unless the flow has all that is asked for."""
    lacking: list[object] = [*(request.cuts - catalog.facts[flow].dimensions.keys())]

    def column(name: str) -> str:
        twin = (catalog.metrics[name].flow if name in catalog.metrics else None) or name
        lacking.extend([name] if twin and twin not in catalog.columns_of(flow) else [])
        return twin

    def tests(where: tuple[terms.RecordFilter, ...]) -> tuple[terms.RecordFilter, ...]:
        return tuple(
            t.model_copy(update={"column": column(t.column), "other": t.other and column(t.other)}) for t in where
        )

    def twin(term: Term) -> Term:
        match term:
            case str() if name := catalog.metrics[term].flow:
                return name
            case terms.Aggregate() if term.of in catalog.metrics and not term.weight:
                return term.model_copy(update={"of": column(term.of), "fact": None})
            case terms.Filtered():
                return term.model_copy(update={"where": tests(term.where)})
            case terms.Ratio() | terms.Difference() | terms.Share() | terms.Change() | terms.Concentration():
                return term
        lacking.append(term)
        return term

    def axis(name: str) -> str:
        own = grouping_of(name)
        lacking.extend([name] if isinstance(own, terms.Records) else [])
        return (
            Cut.of(own.model_copy(update={"of": column(own.of)}))
            if isinstance(own, terms.Bands | terms.DatePart)
            else name
        )

    twins = {name: terms.rewritten(term_of(name), twin) for name in stocks}
    picks = tuple(o._replace(pick=o.pick._replace(dimension=axis(o.pick.dimension))) for o in request.picks)
    axes, within = (tuple(map(axis, each)) for each in (request.axes, request.within))
    moved = request._replace(axes=axes, within=within, picks=picks, where=tests(request.where))
    return None if lacking else (moved, twins)


def _by_their_own_dates(request: Request, fact: str, context: Context) -> Request:
    catalog, grain = context.source.catalog, request.grain
    own = catalog.facts[fact]
    dates = [name for name in own.columns or () if catalog.columns[name].unit == "date"]
    options = {}
    for name in sorted(dates, key=lambda name: name != own.originated) if not request.spans[1:] else ():
        if not (kept := on_days(name, request.spans, catalog) if request.spans else NOTHING):
            continue
        part = terms.DatePart(of=name, grain=grain or "year")
        axes, within = (
            tuple(Cut.of(part) if n == PERIOD else n for n in each) for each in (request.axes, request.within)
        )
        label = word_grouping(part, context) if grain else catalog.columns[name].label.to(context.language)
        options[context.say("by ", "par ") + label] = request._replace(
            axes=axes,
            within=within,
            spans=(),
            grain=None,
            picks=request.picks + kept.picks,
            where=request.where + kept.where,
            signs=request.signs - {"trend"},
        )
    if not options or (grain and catalog.fiscal_year_start != 1):
        return request
    day = day_name(context.source.coverage[fact].last, context.language)
    return context.choose(
        f"This figure is known only at {day}. Give it as it stood then, and go by one of the loans' own dates?",
        f"Ce chiffre n'est connu qu'au {day}. Le donner à cette date, selon l'une des dates propres aux prêts ?",
        options,
    )
