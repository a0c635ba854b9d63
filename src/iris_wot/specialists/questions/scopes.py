"""Questions whose words are all known, and bind in a way that no query can express.

Each would otherwise get the answer to a simpler question with the same words.
"""

from itertools import pairwise

from iris_wot.specialists.questions.dates import TO
from iris_wot.specialists.questions.draft import Sheet
from iris_wot.specialists.questions.items import PLACING, Item
from iris_wot.specialists.questions.tokens import phrase
from iris_wot.specialists.questions.values import Pick

_PARTICIPLES = ("ed", "ing", "paid", "é", "és", "ée", "ées")
_SUBTRACTING = ("less", "moins")
_POOLING = frozenset(
    {"combined", "together", "jointly", "collectively", "pooled", "them", "ensemble", "reunis", "reunies"}
)
_ARRIVING = frozenset(
    {"receive", "received", "come in", "came in", "gone", "went out", "came out", "took", "take", "recus", "recu"}
)
_HOLDING = frozenset({"have", "hold", "held", "exist", "existed", "on the books", "on our books", "avions"})
_BEING = frozenset({"is", "are", "was", "were"})
_SHARES = frozenset({"share", "percentage", "proportion", "fraction", "what percent", "part", "pourcentage"})
_BELONGING = frozenset({"is", "are", "was", "were", "went", "go", "goes", "come", "comes", "came", "est", "sont"})


def check_scopes(sheet: Sheet) -> None:
    checks = (_two_figures, _dated_status, _nowhere_else, _pooled_leaders, _mean_over_time)
    for check in (*checks, _stock_or_flow, _share_of_whole, _who_owes, _absent_or_both, _largest_by_rate):
        check(sheet)


def _refuse(sheet: Sheet, about: list[Item], en: str, fr: str) -> None:
    said = sheet.context.quote(*about)
    sheet.context.refuse(en.format(said=said), fr.format(said=said))


def _is_status(pick: Pick, sheet: Sheet) -> bool:
    return "status" in sheet.context.catalog.dimensions[pick.dimension].label.en.casefold()


def _two_figures(sheet: Sheet) -> None:
    """As in "A less B", and "loans to women and total cards", whose filter is on one figure only."""
    for place, item in sheet.find("more", "and"):
        before, after = sheet.at(place - 1), sheet.at(place + 1)
        if item.text in _SUBTRACTING and before.kind == after.kind == "metric" and before.value != after.value:
            sheet.context.refuse(
                "One figure cannot be taken from another. Ask for both, side by side.",
                "On ne peut pas retrancher un indicateur d'un autre. Demandez les deux, côte à côte.",
            )
        filtered = sheet.at(place - 2).kind == "metric" and before.kind == "pick"
        if filtered and after.kind in ("total", "all") and sheet.at(place + 2).kind == "metric":
            _refuse(
                sheet,
                [before],
                "{said} seems to apply to one figure only, and a filter applies to all. Ask for them one at a time.",
                "{said} ne semble viser qu'un indicateur, or un filtre les vise tous. Demandez-les séparément.",
            )


def _dated_status(sheet: Sheet) -> None:
    """In "loans that finished in 1997" the year dates the status, while the data dates only the loan."""
    context = sheet.context
    for place, item in sheet.find("pick"):
        after = sheet.at(place + 1)
        if after.kind != "period" or after.value.note in ("asof", "end"):
            continue
        reached = not item.other("word") and context.text[item.start : item.end].casefold().endswith(_PARTICIPLES)
        if _is_status(item.value, sheet) and (reached or item.lead[-1:] == ("into",)):
            _refuse(
                sheet,
                [item, after],
                "{said} dates a status, and the data does not say when a status was reached.",
                "{said} date un statut, or les données ne disent pas quand un statut a été atteint.",
            )


def _nowhere_else(sheet: Sheet) -> None:
    """Banks that are "only in Texas" are fewer than those in Texas."""
    metrics = sheet.context.catalog.metrics
    for place, item in sheet.find("only"):
        before, after = sheet.at(place - 1), sheet.at(place + 1)
        counted, where = (sheet.at(place - 2), before) if before.kind == "pick" else (before, after)
        distinct = counted.kind == "metric" and metrics[counted.value.name].kind == "distinct"
        if distinct and where.kind == "pick" and where.led(PLACING):
            _refuse(
                sheet,
                [item],
                "A filter counts all that are in a place, and cannot tell which are nowhere else. Leave out {said}.",
                "Un filtre compte tous ceux d'un lieu, sans savoir s'ils sont aussi ailleurs. Retirez {said}.",
            )


def _absent_or_both(sheet: Sheet) -> None:
    """A filter keeps rows. A bank that is "not in Texas", or "in both", is told by all its rows together."""
    metrics, picks = sheet.context.catalog.metrics, sheet.find("pick")
    distinct = any(metrics[mention.name].kind == "distinct" for mention in sheet.draft.metrics)
    words = set(phrase(sheet.context.text))
    absent = distinct and any(item.value.exclude for _, item in picks) and not words.isdisjoint({"not", "pas"})
    both = (distinct or sheet.subjects) and any(item.lead[-2:] == ("in", "both") for _, item in picks)
    if absent or both:
        sheet.context.refuse(
            "A filter keeps the rows of a place, and cannot tell who is absent from one, or present in two.",
            "Un filtre garde les lignes d'un lieu, sans savoir qui en est absent, ni qui est dans deux.",
        )


def _largest_by_rate(sheet: Sheet) -> None:
    """The "largest regions" are not those with the highest rate."""
    metrics = sheet.context.catalog.metrics
    for place, item in sheet.find("rank"):
        after = place + 1 + (sheet.at(place + 1).kind == "number")
        sized = item.value in ("largest", "smallest") and sheet.at(after).kind == "dimension"
        rates = all(metrics[mention.name].kind == "ratio" for mention in sheet.draft.metrics)
        if sized and sheet.draft.metrics and rates and sheet.at(after + 1).kind != "by":
            _refuse(
                sheet,
                [item, sheet.at(after)],
                "{said} does not say by which figure. Name it, as in “top 5 by amount, with their rate”.",
                "{said} ne dit pas selon quel indicateur. Nommez-le.",
            )


def _pooled_leaders(sheet: Sheet) -> None:
    """With nothing else to add up, "combined" adds up the top N."""
    draft = sheet.draft
    if not draft.ranking or (draft.ranking.count or 0) < 2 or draft.picks[1:] or draft.spans[1:]:
        return
    for place, item in sheet.find("together"):
        if _POOLING.intersection(item.text.split()) and sheet.at(place - 1).kind != "by":
            _refuse(
                sheet,
                [item],
                "A top or bottom N is listed group by group, and not added up. Leave out {said}.",
                "Un classement se lit groupe par groupe, sans total. Retirez {said}.",
            )


def _mean_over_time(sheet: Sheet) -> None:
    """The "average lent per year" is a mean over years. The "average loan per year" is a trend."""
    words = sheet.draft.words
    lent = words & {"lend", "disburse"} and not words & sheet.context.vocabulary.counted
    counted = any(one.text == "average" and other.text == "loans" for one, other in pairwise(sheet.items))
    if "#average" not in words or not (lent or (counted and "#amount" not in words)):
        return
    for place, item in sheet.find("unit", "dimension"):
        if (before := sheet.at(place - 1)).text in ("per", "each", "typical") or (before.text, item.kind) == (
            "par",
            "unit",
        ):
            _refuse(
                sheet,
                [before, item],
                "An average {said} is a mean over groups, which no figure is. Ask for the total {said}.",
                "Une moyenne {said} porte sur des groupes, ce qu'aucun indicateur ne fait. Demandez le total {said}.",
            )


def _stock_or_flow(sheet: Sheet) -> None:
    """The verb before a period says whether it asks what happened during it, or how things stood."""
    context, metrics = sheet.context, sheet.draft.metrics
    stock = bool(metrics) and all(context.catalog.is_stock(mention.name) for mention in metrics)
    for place, item in sheet.find("period"):
        before = sheet.at(place - 1)
        if item.value.note in ("asof", "end") or not any(spot < place for spot, _ in sheet.find("metric")):
            continue
        left = any(other.kind == "closing" and other.text == "left" and not other.led(_BEING) for other in sheet.items)
        if stock and (
            left
            or item.led(_ARRIVING)
            or before.led(frozenset({"came out", "went out"}))
            or before.text in ("add", "due")
        ):
            context.refuse(
                f"This asks what came or went in {context.quote(item)}, and the data has only standings at a date.",
                f"On demande ici un flux sur {context.quote(item)}, or les données sont des situations à une date.",
            )
        things = sheet.draft.words - {"#count", "#quantity"} <= context.vocabulary.counted
        still_open = before.text == "open" and before.led(_BEING)
        if metrics and not stock and (still_open or (things and item.led(_HOLDING))):
            context.refuse(
                f"The data says how many were added in {context.quote(item)}, and not how many were held then. "
                "Ask for the new ones, or for all up to a date.",
                f"Les données comptent les nouveaux en {context.quote(item)}, et non ceux détenus alors. "
                "Demandez les nouveaux, ou le cumul à une date.",
            )


def _share_of_whole(sheet: Sheet) -> None:
    """In "what share of defaults is in Prague", Prague is the part. In its default rate, it is the whole."""
    share = next((place for place, item in sheet.find("metric") if item.text in _SHARES), len(sheet.items))
    for place, item in sheet.find("pick"):
        if place > share + 1 and item.led(_BELONGING):
            _refuse(
                sheet,
                [item],
                "This asks for the share of {said} in a total, which is no figure here. Ask for the breakdown.",
                "La part de {said} dans un total n'est pas un indicateur. Demandez la ventilation.",
            )


def _who_owes(sheet: Sheet) -> None:
    """After "owe" comes the creditor, and a filter names the debtor."""
    for place, item in sheet.find("metric"):
        after = sheet.at(place + 1)
        english = item.text in ("owe", "owes", "owed") and after.lead in ((), ("to",))
        if after.kind == "pick" and (english or (item.text in ("doit", "doivent") and after.led(TO | {"aux"}))):
            _refuse(
                sheet,
                [after],
                "The data holds what is owed by {said}, and not what is owed to it.",
                "Les données disent ce que doit {said}, et non ce qui lui est dû.",
            )
