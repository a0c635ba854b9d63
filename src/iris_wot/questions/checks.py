"""What any reading must pass, whoever made it: the data can answer it. Then code puts it into words."""

from itertools import pairwise

from iris_wot.questions.context import Context, Declined
from iris_wot.questions.reading import dates, describe
from iris_wot.questions.windows import coverage_of
from iris_wot.warehouse.apart import require_apart
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.validation import MAX_DIMENSIONS
from iris_wot.warehouse.periods import MONTHS
from iris_wot.warehouse.query import Query
from iris_wot.wot.agent.desk import Stop

MAX_PERIODS = 12


def checked(query: Query, context: Context) -> Query:
    _check_shape(query, context)
    context = context.about(query)
    for metric in query.metrics:
        _check_periods(query, metric, context)
    try:
        require_apart(query.model_copy(update={"language": context.language}), context.source)
    except Stop as stop:
        raise Declined.of(stop) from None
    catalog = context.catalog
    query = query.model_copy(
        update={
            "language": context.language,
            "domain": catalog.metrics[query.metrics[0]].fact,
            "year_start": catalog.fiscal_year_start,
            "assumptions": tuple(context.assumptions),
        }
    )
    return query.model_copy(update={"reading": describe(query, context)})


def _check_shape(query: Query, context: Context) -> None:
    axes = ", ".join(map(context.dimension, query.dimensions))
    if len(set(query.dimensions) - {PERIOD}) > MAX_DIMENSIONS:
        context.refuse(
            f"A report has at most {MAX_DIMENSIONS} breakdowns besides time, and this asks for {axes}. "
            "Drop one, or make it a filter.",
            f"Un rapport a au plus {MAX_DIMENSIONS} axes hors le temps, et il y a ici : {axes}. "
            "Retirez-en un, ou faites-en un filtre.",
        )
    if (query.rank and len(query.dimensions) - len(query.rank.within) != 1) or (
        query.thresholds and not query.dimensions
    ):
        context.refuse(
            "A top or bottom N is among the groups of one breakdown, and a threshold needs at least one. "
            "To rank within each group of another, say so: “top 2 branches in each region”.",
            "Un classement porte sur un seul axe, et un seuil en demande au moins un. "
            "Pour classer au sein d'un autre axe, dites-le : « les 2 premières agences de chaque région ».",
        )
    if len(query.periods) > MAX_PERIODS or any(one.end > other.start for one, other in pairwise(query.periods)):
        context.refuse(
            f"At most {MAX_PERIODS} periods can be compared, and they must not overlap.",
            f"On compare au plus {MAX_PERIODS} périodes, sans chevauchement.",
        )


def _check_periods(query: Query, metric: str, context: Context) -> None:
    covered, label = coverage_of(metric, context), context.metric(metric)
    snapshots = covered.snapshots
    if len(snapshots) > 6:
        first, last = snapshots[0], snapshots[-1]
        held = context.say(
            f"at {len(snapshots)} dates from {first} to {last}", f"à {len(snapshots)} dates, du {first} au {last}"
        )
    elif snapshots:
        held = context.say("at ", "au ") + ", ".join(map(str, snapshots))
    else:
        held = context.say(f"from {covered.first} to {covered.last}", f"du {covered.first} au {covered.last}")
    flow = context.metric(twin) if (twin := context.catalog.metrics[metric].flow) else ""
    instead = context.say(f" By origination, ask for the {flow}.", f" Par date d'octroi, demandez : {flow}.") * bool(
        flow
    )
    for period in query.periods:
        inside = period.start <= covered.last and covered.first < period.end
        if not inside or (snapshots and not any(period.start <= day < period.end for day in snapshots)):
            asked = dates(period, context)
            nearest = min(snapshots, key=lambda day: abs(day - period.last_day)) if len(snapshots) > 6 else None
            context.refuse(
                f"There is no data for {asked}. The {label} is recorded {held}."
                + (f" The nearest is {nearest}." if nearest else "")
                + instead
                + context.limits(),
                f"Aucune donnée pour : {asked}. L'indicateur « {label} » est connu {held}."
                + (f" La plus proche est le {nearest}." if nearest else "")
                + instead
                + context.limits(),
            )
    shortest = min(((later - day).days for day, later in pairwise(snapshots)), default=None)
    if query.grain and snapshots and (shortest is None or shortest > MONTHS[query.grain] * 31 + 5):
        context.refuse(
            f"The {label} is recorded only {held}, which gives no trend by {query.grain}.{instead}",
            f"L'indicateur « {label} » n'est connu qu'{held} : pas d'évolution à ce pas.{instead}",
        )
