"""Questions whose words are all known, and bind in a way that no query can express.

Each would otherwise get the answer to a simpler question with the same words.
"""

from itertools import pairwise

from iris_wot.questions.dates import TO
from iris_wot.questions.draft import Sheet
from iris_wot.questions.items import PLACING
from iris_wot.questions.tokens import phrase

_SUBTRACTING = ("less", "moins")
_POOLING = frozenset(
    {"combined", "together", "jointly", "collectively", "pooled", "them", "ensemble", "reunis", "reunies"}
)
_SHARES = frozenset({"share", "percentage", "proportion", "fraction", "what percent", "part", "pourcentage"})
_BELONGING = frozenset({"is", "are", "was", "were", "went", "go", "goes", "come", "comes", "came", "est", "sont"})


def check_scopes(sheet: Sheet) -> None:
    checks = (_two_figures, _nowhere_else, _absent_or_both, _pooled_leaders, _largest_by_rate, _having)
    for check in (*checks, _share_of_whole, _who_owes):
        check(sheet)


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
            sheet.refuse(
                [before],
                "{said} seems to apply to one figure only, and a filter applies to all. Ask for them one at a time.",
                "{said} ne semble viser qu'un indicateur, or un filtre les vise tous. Demandez-les séparément.",
            )


def _nowhere_else(sheet: Sheet) -> None:
    """Banks that are "only in Texas" are fewer than those in Texas."""
    metrics = sheet.context.catalog.metrics
    for place, item in sheet.find("only"):
        before, after = sheet.at(place - 1), sheet.at(place + 1)
        counted, where = (sheet.at(place - 2), before) if before.kind == "pick" else (before, after)
        distinct = counted.kind == "metric" and metrics[counted.value.name].kind == "distinct"
        if distinct and where.kind == "pick" and where.led(PLACING):
            sheet.refuse(
                [item],
                "A filter counts all that are in a place, and cannot tell which are nowhere else. Leave out {said}.",
                "Un filtre compte tous ceux d'un lieu, sans savoir s'ils sont aussi ailleurs. Retirez {said}.",
            )


def _absent_or_both(sheet: Sheet) -> None:
    """A filter keeps rows. A bank that is "not in Texas", or "in both", is told by all its rows together."""
    metrics, picks = sheet.context.catalog.metrics, sheet.find("pick")
    distinct = any(metrics[mention.name].kind == "distinct" for mention in sheet.draft.metrics)
    excludes = distinct and any(item.value.exclude for _, item in picks)
    absent = excludes and not {"not", "pas", "without", "sans"}.isdisjoint(phrase(sheet.context.text))
    both = (distinct or sheet.subjects) and any(item.lead[-2:] == ("in", "both") for _, item in picks)
    if absent or both:
        sheet.context.refuse(
            "A filter keeps the rows of a place, and cannot tell who is absent from one, or present in two.",
            "Un filtre garde les lignes d'un lieu, sans savoir qui en est absent, ni qui est dans deux.",
        )


def _largest_by_rate(sheet: Sheet) -> None:
    """The "largest regions" are not those with the highest rate."""
    metrics = sheet.context.catalog.metrics
    if {metrics[mention.name].kind for mention in sheet.draft.metrics} != {"ratio"}:
        return
    for place, item in sheet.find("rank"):
        after = place + 1 + (sheet.at(place + 1).kind == "number")
        sized = item.value in ("largest", "smallest") and sheet.at(after).kind == "dimension"
        if sized and sheet.at(after + 1).kind != "by":
            sheet.refuse(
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
            sheet.refuse(
                [item],
                "A top or bottom N is listed group by group, and not added up. Leave out {said}.",
                "Un classement se lit groupe par groupe, sans total. Retirez {said}.",
            )


def _share_of_whole(sheet: Sheet) -> None:
    """In "what share of defaults is in Prague", Prague is the part. In its default rate, it is the whole."""
    share = next((place for place, item in sheet.find("metric") if item.text in _SHARES), len(sheet.items))
    for place, item in sheet.find("pick"):
        if place > share + 1 and item.led(_BELONGING):
            sheet.refuse(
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
            sheet.refuse(
                [after],
                "The data holds what is owed by {said}, and not what is owed to it.",
                "Les données disent ce que doit {said}, et non ce qui lui est dû.",
            )


def _having(sheet: Sheet) -> None:
    """In "customers with loans" the loans are a condition, and not a second figure."""
    for one, other in pairwise(sheet.items):
        two = one.kind == other.kind == "metric" and one.value.name != other.value.name
        if (
            two
            and (one.value.bare or one.other("counted"))
            and other.lead[:1] in (("with",), ("avec",))
            and not sheet.subjects
        ):
            sheet.refuse(
                [one, other],
                "{said} sets one figure as a condition on another, which no filter does. For both, write “and”.",
                "{said} fait d'un indicateur une condition, hors de portée d'un filtre. Pour les deux, écrivez « et ».",
            )
