"""Questions that treat time otherwise than the figure does: the flow of a stock, a mean over months."""

from itertools import pairwise

from iris_wot.questions.draft import Sheet
from iris_wot.questions.values import Pick

_PARTICIPLES = ("ed", "ing", "paid", "é", "és", "ée", "ées")
_ARRIVING = frozenset(
    {"receive", "received", "come in", "came in", "gone", "went out", "came out", "took", "take", "recus", "recu"}
)
_HOLDING = frozenset({"have", "hold", "held", "exist", "existed", "on the books", "on our books", "avions"})
_BEING = frozenset({"is", "are", "was", "were"})
_DOING = frozenset(
    {"make", "do", "get", "got", "taken", "give", "provide", "produce", "generate", "bring", "put", "came", "obtenus"}
    | {"receive", "came to", "came in", "enregistrees", "enregistres"}
)
_ENTERING = (("went", "to"), ("went", "into"), ("to",), ("into",))
_ENDS = frozenset({"year", "annee", "quarter", "trimestre"})


def check_tenses(sheet: Sheet) -> None:
    for check in (_dated_status, _mean_over_time, _stock_or_flow, _happenings, _mean_of_stock, _which_end):
        check(sheet)


def _dated_status(sheet: Sheet) -> None:
    """In "loans that finished in 1997" the year dates the status, while the data dates only the loan."""
    context = sheet.context
    for place, item in sheet.find("pick"):
        after = sheet.at(place + 1)
        if after.kind != "period" or after.value.note in ("asof", "end"):
            continue
        reached = not item.other("word") and context.text[item.start : item.end].casefold().endswith(_PARTICIPLES)
        if _is_status(item.value, sheet) and (reached or item.lead[-1:] == ("into",)):
            sheet.refuse(
                [item, after],
                "{said} dates a status, and the data does not say when a status was reached.",
                "{said} date un statut, or les données ne disent pas quand un statut a été atteint.",
            )


def _is_status(pick: Pick, sheet: Sheet) -> bool:
    return "status" in sheet.context.catalog.dimensions[pick.dimension].label.en.casefold()


def _mean_over_time(sheet: Sheet) -> None:
    """The "average lent per year" is a mean over years. The "average loan per year" is a trend."""
    words = sheet.draft.words
    lent = words & {"lend", "disburse"} and not words & sheet.context.vocabulary.counted
    counted = any(one.text == "average" and other.text == "loans" for one, other in pairwise(sheet.items))
    if "#average" not in words or len(sheet.draft.metrics) > 1 or not (lent or (counted and "#amount" not in words)):
        return
    for place, item in sheet.find("unit", "dimension"):
        before = sheet.at(place - 1)
        if before.text in ("per", "each", "typical") or (before.text == "par" and item.kind == "unit"):
            sheet.refuse(
                [before, item],
                "An average {said} is a mean over groups, which no figure is. Ask for the total {said}.",
                "Une moyenne {said} porte sur des groupes, ce qu'aucun indicateur ne fait. Demandez le total {said}.",
            )


def _stock_or_flow(sheet: Sheet) -> None:
    """The verb before a period says whether it asks what happened during it, or how things stood."""
    context, metrics = sheet.context, sheet.draft.metrics
    stock = sheet.is_stock
    left = any(other.kind == "closing" and other.text == "left" and not other.led(_BEING) for other in sheet.items)
    for place, item in sheet.find("period"):
        before = sheet.at(place - 1)
        if item.value.note in ("asof", "end") or not any(spot < place for spot, _ in sheet.find("metric")):
            continue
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


def _happenings(sheet: Sheet) -> None:
    """As in "loans that we made in 2025", whose verb is a filler where it opens a request."""
    catalog = sheet.context.catalog
    # With only "how many mortgages", the figure is not known yet, and may be a stock.
    unnamed = not sheet.draft.metrics and any(map(catalog.is_stock, catalog.metrics))
    if not ((sheet.is_stock or unnamed) and sheet.draft.during):
        return
    first = next((place for place, _ in sheet.find("metric", "aspect")), len(sheet.items))
    for before, item in pairwise(sheet.items[first:]):
        lead = set(item.lead) - (set() if "did" in {*item.lead, *before.lead} else {"do"})
        done = lead & _DOING and item.kind != "stop" and lead.isdisjoint({"me", "you", "please"})
        entered = item.lead in _ENTERING and (before.kind == "change" or len(item.lead) > 1)
        verb = item.kind == "metric" and item.text in ("deposit", "provision") and "did" in {*item.lead, *before.lead}
        if done or verb or (entered and item.kind in ("pick", "metric")):
            sheet.context.refuse(
                "This asks what happened during a period, of a figure that is known only as it stood at a date. "
                + sheet.context.offer(),
                "On demande ici un flux, d'un indicateur qui n'est connu qu'à une date. " + sheet.context.offer(),
            )


def _mean_of_stock(sheet: Sheet) -> None:
    """The "average deposits in 2025" are a mean over time, where the "average deposit" is that of an account."""
    draft, metrics = sheet.draft, sheet.context.catalog.metrics
    if "#average" not in draft.words or not draft.metrics:
        return
    words = [item.text for _, item in sheet.find("metric")]
    plural = len(words) == 2 and any(word in ("deposits", "depots", "transactions") for word in words)
    unnamed = not any("average" in metrics[mention.name].label.en for mention in draft.metrics)
    if plural or (unnamed and sheet.is_stock and sheet.draft.during):
        sheet.context.refuse(
            "This seems to ask for a mean over time or over groups, which no figure is. Ask for the trend.",
            "Cela semble demander une moyenne dans le temps, ce qu'aucun indicateur ne donne. Demandez l'évolution.",
        )


def _which_end(sheet: Sheet) -> None:
    """A stock at "year end" needs its year, or a step. The latest snapshot may be no year's end."""
    draft = sheet.draft
    for _, item in sheet.find("end"):
        named = not _ENDS.isdisjoint(item.text.split())
        single = len(draft.spans) > 1 or (draft.spans and draft.spans[0].end and "year" in item.text)
        if named and sheet.is_stock and not (draft.grain or single or "trend" in draft.signs):
            sheet.refuse(
                [item],
                "{said} does not say which. Name the period, or ask by year or by quarter.",
                "{said} ne dit pas laquelle. Nommez la période, ou demandez par année ou par trimestre.",
            )
