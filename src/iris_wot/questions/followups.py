"""A follow-up is a draft laid over the query before it. What it does not mention stays."""

from iris_wot.questions.context import Context
from iris_wot.questions.dates import Span
from iris_wot.questions.draft import Draft, Ranking
from iris_wot.questions.lexer import lex
from iris_wot.questions.metrics import Mention, knows, metric_from, refuse_figure
from iris_wot.questions.quantities import Bound, Quantity
from iris_wot.questions.values import Pick
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.source import Value

_CONTINUES = {"and", "also", "instead", "only", "now", "not", "versus"}
_CHANGES = {"trend", "change", "earlier", "yearly", "together", "total", "ever", "apart", "all"}
_REFERS = frozenset({"those", "these", "them", "their", "there too", "it", "ces", "leur", "leurs", "cela", "ca"})
_PLAIN = frozenset(
    {
        "in",
        "for",
        "the",
        "please",
        "use",
        "en",
        "pour",
        "a",
        "au",
        "le",
        "la",
        "les",
        "i mean",
        "i meant",
        "it should be",
        "make it",
        "-",
    }
)


def continues(draft: Draft, context: Context) -> bool:
    """A turn that names no metric, or opens as "and..." does, leans on the one before. Any other stands alone."""
    if not draft.metrics or draft.signs & {"also", "instead"}:
        return True
    items = lex(context)
    bare = not (draft.dimensions or draft.spans or draft.picks)
    refers = any(item.led(_REFERS) for item in items)
    return (
        items[0].kind in _CONTINUES - {"now"}
        or (items[0].text in ("now", "maintenant") and bare)
        or (refers and not draft.dimensions)
        or bool(draft.bounds and not draft.dimensions)
        or bool(draft.ranking and not draft.dimensions)
    )


def instructs(draft: Draft, context: Context) -> bool:
    """Whether a reviewer's note asks for other data. "Check the Prague figure" names a value and does not."""
    if draft.signs & {"only", "instead", "versus", "earlier"} or any(pick.exclude for pick in draft.picks):
        return True
    if draft.bounds or (draft.ranking and draft.ranking.count and draft.ranking.count > 1):
        return True
    items = lex(context)
    if any(item.kind in ("by", "grain") for item in items) or (draft.metrics and "also" in draft.signs):
        return True
    plain = all(_PLAIN.issuperset(item.lead) for item in items)
    return plain and bool(draft.picks or draft.spans or draft.metrics) and not draft.signs - {"also", "together"}


def overlay(base: Query, turn: Draft, context: Context) -> Draft:
    adds = "also" in turn.signs
    if not turn.metrics and any(word.startswith("#") for word in turn.words):  # "and the average?"
        nouns = knows(base.metrics[0], context) & context.vocabulary.counted
        name = metric_from(turn.words, nouns, context)
        if name is None and not {w for w in turn.words if w != "#quantity"} <= knows(base.metrics[0], context):
            refuse_figure(context.text, frozenset(turn.words), context)
        turn.metrics = [Mention(name or base.metrics[0], bare=False)]
    parts = (turn.metrics, turn.dimensions, turn.spans, turn.picks, turn.bounds, turn.ranking, turn.signs & _CHANGES)
    if not any(parts):
        context.refuse(
            "This changes nothing in the question before it. Name a figure, a breakdown, a filter or a period.",
            "Cela ne change rien à la question précédente. Nommez un indicateur, un axe, un filtre ou une période.",
        )
    merged = Draft(signs=set(turn.signs), words=turn.words)
    earlier = [Mention(name, bare=False) for name in base.metrics]
    selects = bool(turn.bounds or turn.ranking) and "instead" not in turn.signs
    kept = earlier if adds or selects or not turn.metrics else []
    merged.metrics = kept + [mention for mention in turn.metrics if mention.name not in {m.name for m in kept}]
    names = [mention.name for mention in merged.metrics]

    totals = bool(turn.signs & {"together", "total"}) and not (turn.dimensions or turn.metrics)
    keeps_axes = (adds or not turn.dimensions) and not totals
    axes = [name for name in base.dimensions if keeps_axes and (name != PERIOD or base.grain)]
    merged.dimensions = list(dict.fromkeys([*axes, *turn.dimensions]))
    merged.grain = turn.grain or (base.grain if keeps_axes else None)
    _periods(base, turn, merged)
    _picks(base, turn, merged)

    one_axis = len(merged.dimensions) == 1 and (PERIOD in merged.dimensions) == (PERIOD in base.dimensions)
    if turn.ranking:
        merged.ranking = turn.ranking
        if base.rank and base.rank.metric in names:
            turn.ranking.metric = turn.ranking.metric or base.rank.metric
        turn.ranking.count = turn.ranking.count or (base.rank.count if base.rank else None)
    elif base.rank and one_axis and len(merged.spans) < 2 and not turn.signs & {"all", "earlier", "yearly", "trend"}:
        merged.ranking = Ranking(
            base.rank.order, base.rank.count, base.rank.metric if base.rank.metric in names else None
        )
    elif base.rank and not totals and "all" not in turn.signs:
        context.assume(
            f"The {base.rank.order} {base.rank.count} no longer applies: all groups are shown.",
            f"Le classement ({base.rank.count}) ne s'applique plus : tous les groupes sont montrés.",
        )
    merged.bounds = list(turn.bounds)
    if not turn.bounds and merged.dimensions and "all" not in turn.signs:
        for old in (old for old in base.thresholds if old.metric in names):
            unit = "percent" if context.catalog.metrics[old.metric].unit == "percent" else None
            merged.bounds.append((old.metric, Bound(old.op, Quantity(old.value, unit))))
    return merged


def _periods(base: Query, turn: Draft, merged: Draft) -> None:
    earlier = [Span(period.start, period.end) for period in base.periods]
    against = bool(turn.signs & {"versus", "compare"}) and len(turn.spans) == 1
    if "ever" in turn.signs and not turn.spans:
        merged.spans = []
    elif against:
        merged.spans = [*earlier[-1:], *turn.spans]
        merged.signs |= {"versus", "alone"} | (set() if earlier or turn.spans[0].note == "previous" else {"now"})
    elif turn.spans and not ("also" in turn.signs and earlier):
        merged.spans = turn.spans
    else:
        merged.spans = [*earlier, *turn.spans]
        if len(merged.spans) > 1 and "together" not in turn.signs:
            merged.signs.add("periods apart")


def _picks(base: Query, turn: Draft, merged: Draft) -> None:
    widens = bool(turn.signs & {"also", "versus", "compare"})
    replaced = {pick.dimension for pick in turn.picks if not pick.exclude}
    for old in base.filters:
        keys = old.keys or (None,) * len(old.values)
        values = tuple(Value(name=name, key=key) for name, key in zip(old.values, keys, strict=True))
        if old.exclude and widens and old.dimension in replaced:  # "add Lyon" puts back what was excluded
            back = {v.name for pick in turn.picks if pick.dimension == old.dimension for v in pick.values}
            turn.picks = [pick for pick in turn.picks if pick.dimension != old.dimension]
            values = tuple(value for value in values if value.name not in back)
        elif (old.dimension in replaced and not widens) or ("all" in turn.signs and old.dimension in turn.dimensions):
            continue
        groups = [(value,) for value in values] if "apart" in turn.signs else [values] * bool(values)
        merged.picks += [Pick(old.dimension, group, old.exclude) for group in groups]
    merged.picks += turn.picks
