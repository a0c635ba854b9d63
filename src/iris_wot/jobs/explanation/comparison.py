"""From the query behind a "why" to the two periods that it compares."""

from datetime import date
from typing import Literal

from iris_wot.jobs.explanation.inquiry import Inquiry
from iris_wot.questions.context import Context, Declined
from iris_wot.questions.reading import conditions, dates
from iris_wot.questions.request import Why
from iris_wot.reports.dates import day_name, period_name
from iris_wot.reports.formats import NBSP
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching import windows
from iris_wot.warehouse.fetching.frame import Window
from iris_wot.warehouse.fetching.plan import make_plan
from iris_wot.warehouse.fetching.windows import DAY
from iris_wot.warehouse.nouns import capital, noun
from iris_wot.warehouse.periods import Period, add_months, between, containing
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.terms import FROM, TO, Change, Moved, parts_of
from iris_wot.wot.agent.desk import Stop

#: Two flows are as long as each other within this many days: February and March, but no month and a quarter.
LEEWAY = 3
#: A move comes with its rate, which is no second question.
_RATE = {"op": "move_rate"}


def inquire(query: Query, why: Why, source: Source, follows: bool) -> Inquiry:
    """`follows` says that the query is an earlier report's, so that the change to explain is the one that it showed."""
    context = Context(source, query.language, assumptions=list(query.assumptions))
    try:
        query = _one_metric(query, why, context.about(query), follows)
        context = context.about(_at_one_date(query, source))
        _check_explainable(query.metrics[0], context)
        before, now = _compared(query, context, follows)
    except Declined as declined:
        raise Stop(declined.decline.outcome, declined.decline.reason, declined.decline.choices) from None
    metric, language = query.metrics[0], query.language
    axes = tuple(name for name in query.dimensions if name != PERIOD)
    stock, label = context.catalog.is_stock(metric), noun(context.metric(metric), language)
    short = [
        day_name(w.closing, language) if w.closing and stock else period_name(w.period, language) for w in (before, now)
    ]
    long = short if stock else [dates(window.period, context) for window in (before, now)]
    first, last = (name.replace(" ", NBSP) if stock else name for name in short)  # a title breaks between dates
    subject = context.say(f"change in {label.the}", f"variation {label.of_the}")
    by = context.say(", by ", ", par ") + context.say(", then ", ", puis ").join(map(context.dimension, axes))
    where = conditions(query, context)
    when = context.say(
        f"{long[1]} against {long[0]}", f"{long[1]} par rapport à : {long[0]}".replace("à :", "au" if stock else "à")
    )
    asked = {"dimensions": (*axes, PERIOD), "periods": (before.period, now.period), "grain": None}
    return Inquiry(
        catalog=query.catalog,
        language=language,
        title=capital(" ".join([subject, *where])) + context.say(f", {first} to {last}", f", {first} – {last}"),
        reading=capital(context.say("; ", " ; ").join([subject + by * bool(axes), *where, when]))
        + f"{context.within()}.",
        assumptions=tuple(context.assumptions),
        notes_applied=query.notes_applied,
        query=query.model_copy(update=asked | {"assumptions": tuple(context.assumptions)}),
        before=before.period,
        now=now.period,
        premise=_premise(why, context.catalog.metrics[metric].worse),
    )


def _at_one_date(query: Query, source: Source) -> Query:
    """As each cut is read. In a trend, fewer measures add up."""
    day = source.catalog.as_of
    axes = tuple(name for name in query.dimensions if name != PERIOD)
    return query.model_copy(update={"dimensions": axes, "grain": None, "periods": (between(day, day + DAY),)})


def _check_explainable(metric: str, context: Context) -> None:
    own = context.catalog.metrics[metric]
    if own.kind == "derived" or (own.derived and any(isinstance(part, Change) for part in parts_of(own.derived.term))):
        context.refuse(
            f"Only a sum or a ratio of sums can be explained, and the {context.metric(metric)} is neither. "
            "Ask why the figure that it is made from changed.",
            f"Seuls une somme ou un rapport de sommes s'expliquent, ce que n'est pas « {context.metric(metric)} ». "
            "Demandez pourquoi le chiffre dont il est tiré a varié.",
        )


def _premise(why: Why, worse: str | None) -> Literal["rise", "fall", "change"]:
    if why.premise == "worsen" or why.premise == "improve":
        return "change" if worse is None else "rise" if (why.premise == "worsen") == (worse == "high") else "fall"
    return why.premise


def _one_metric(query: Query, why: Why, context: Context, follows: bool) -> Query:
    terms = [query.measures[name].term if name in query.measures else name for name in query.metrics]
    if isinstance(moved := terms[0], Moved) and all(each in (moved, moved.model_copy(update=_RATE)) for each in terms):
        if not (moved.start or moved.end):
            context.refuse(
                "One move is explained at a time. Ask why new defaults, cures or moves between two values changed.",
                "On explique un mouvement à la fois : entrées en défaut, sorties, ou passage entre deux valeurs.",
            )
        axes = tuple(name for name in query.dimensions if name not in (FROM, TO))
        query = query.model_copy(update={"metrics": query.metrics[:1], "dimensions": axes})
    if len(query.metrics) > 1:
        asks = context.say("Why did {} change?", "Pourquoi la variation : {} ?")
        options = {
            asks.format(noun(context.metric(name), "en").the if query.language == "en" else context.metric(name)): name
            for name in query.metrics
        }
        context.choose("One figure is explained at a time. Which?", "Un seul indicateur à la fois. Lequel ?", options)
    if query.rank or query.thresholds:
        if not follows:
            context.refuse(
                "An explanation covers every group, so it takes no top N or threshold. Ask without it.",
                "Une explication porte sur tous les groupes, sans classement ni seuil. Posez la question sans cela.",
            )
        context.assume("All groups are counted, with no top N or threshold.", "Tous les groupes sont comptés.")
    if why.comparative and len(query.periods) < 2 and (query.filters or query.dimensions):
        context.refuse(
            "A change between two periods can be explained, and not a gap between groups. Ask why it rose or fell.",
            "On peut expliquer une variation entre deux périodes, pas un écart entre groupes. Nommez deux périodes.",
        )
    return query.model_copy(update={"rank": None, "thresholds": ()})


def _compared(query: Query, context: Context, follows: bool) -> tuple[Window, Window]:
    source, metric = context.source, query.metrics[0]
    fact, stock = context.catalog.metrics[metric].fact, context.catalog.is_stock(metric)

    def window(period: Period) -> Window:
        alone = query.model_copy(update={"periods": (period,), "dimensions": (), "grain": None})
        return make_plan(alone, source, companions=False).frame.current

    def at(day: date | None) -> Window | None:
        return window(between(day, day + DAY)) if day else None

    if not (query.periods or query.grain or stock):
        end = windows.extent(source, fact)[1]
        last = containing(containing(end, "quarter", query.year_start).start - DAY, "quarter", query.year_start)
        context.assume(
            "No period was given, so the last complete quarter is set against the one before.",
            "Faute de période, le dernier trimestre complet est comparé au précédent.",
        )
        query = query.model_copy(update={"periods": (last,)})
    frame = make_plan(query, source, companions=False).frame
    before, now = frame.prior, frame.current
    if frame.steps:
        steps = [step for step in frame.steps if step.complete or stock or not query.grain]
        before, now = (steps[-2], steps[-1]) if len(steps) > 1 else (None, now)
        if len(frame.steps) > 2:
            context.assume(
                "The last two comparable periods are compared.",
                "Les deux dernières périodes comparables sont retenues.",
            )
    elif stock and now.closing and not query.periods and not follows:
        year_ago = add_months(now.closing + DAY, -12)
        if earlier := at(windows.closing(source, fact, (add_months(year_ago, -1), year_ago))):
            before = earlier
            context.assume(
                "No period was given, so the latest date is set against a year earlier.",
                "Faute de période, la dernière date est comparée à un an plus tôt.",
            )
    elif stock and now.closing and query.periods and ".." in query.periods[0].label and not follows:
        # Over a range, a stock moves from where it stood as the range began.
        start = query.periods[0].start
        opening = windows.closing(source, fact, (date.min, min(start + DAY, now.closing)))
        before = at(opening or source.coverage[fact].first) if source.coverage[fact].first < now.closing else None
    if before is None or (stock and before.closing == now.closing):
        label = context.metric(metric)
        context.refuse(
            f"There is no earlier period to set this one against: {label} {windows.describe(source, fact)}.",
            f"Il n'y a pas de période antérieure comparable pour : {label}.",
        )
    days = [(each.period.end - each.period.start).days for each in (before, now)]
    if not stock and context.catalog.metrics[metric].kind != "ratio" and abs(days[0] - days[1]) > LEEWAY:
        context.refuse(
            f"The data covers {days[0]} days of one period and {days[1]} of the other, which would explain the change "
            "by itself. Name two whole periods of the same length.",
            f"Les données couvrent {days[0]} jours d'une période et {days[1]} de l'autre. Nommez deux périodes "
            "complètes de même durée.",
        )
    return before, now
