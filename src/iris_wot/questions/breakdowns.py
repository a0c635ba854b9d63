"""Which dimensions the answer is broken down by. To name one is not enough: "average duration" is no breakdown."""

from iris_wot.questions.draft import Sheet
from iris_wot.questions.items import ARTICLES, GLUE, Item
from iris_wot.questions.vocabulary import Axis
from iris_wot.questions.wordlists import grammar
from iris_wot.warehouse.catalog import PERIOD

_AXES = ("dimension", "unit", "grain")
_EACH = frozenset({"each", "every", "chaque", "chacun", "chacune"})
_POINTING = ARTICLES | {"that", "this", "ce", "cette"}
_AFTER_BY = GLUE | {
    "different",
    "various",
    "individual",
    "respective",
    "distinct",
    "both",
    "differents",
    "differentes",
    "son",
    "sa",
    "ses",
    "leur",
    "leurs",
}
_RELATIVE = frozenset({"that", "whose", "dont"})
_PLURAL_ARTICLES = frozenset({"les", "des", "aux"})


def read_breakdowns(sheet: Sheet) -> None:
    draft = sheet.draft
    for place, item in sheet.find(*_AXES):
        cue = place - 1
        while sheet.at(cue).kind == "pick":  # "top 5 Texas banks"
            cue -= 1
        axis = _axis(item, sheet.at(cue))
        verdict = _verdict(sheet, place, cue, axis)
        if verdict is None or (verdict and axis.name == PERIOD and draft.grain not in (None, item.value)):
            continue
        sheet.used.add(place)
        if verdict:
            draft.grain = item.value if axis.name == PERIOD else draft.grain
            draft.dimensions += [axis.name] * (axis.name not in draft.dimensions)
            if sheet.at(cue).kind != "by" and item.kind != "grain":
                sheet.subjects[place] = axis.plural
    if any(spot > place for place, _ in sheet.find("which") for spot in sheet.subjects):
        draft.signs.add("which")
    for after in (sheet.at(spot + 1) for spot, plural in sheet.subjects.items() if plural):
        if after.kind in ("where", "which") or after.led(_RELATIVE):  # "regions where lending fell"
            draft.signs.add("which")


def read_prepositions(sheet: Sheet) -> None:
    """A "by" must lead to something: a breakdown, the metric of a ranking, or whoever did the thing."""
    draft = sheet.draft
    for place, item in sheet.find("by"):
        after, each = sheet.at(place + 1), not _EACH.isdisjoint(item.text.split())
        ranks_by = after.kind in ("metric", "total", "together", "rank", "period", "now", "latest") and not each
        unit = grammar("en").get(tuple(after.text.split()[-1:]), ())
        if not _AFTER_BY.issuperset(after.lead) and not (each and (len(draft.picks) > 1 or after.kind != "stop")):
            continue  # in "by manager for Prague" it leads to a word that was taken for a filler
        if after.kind in (*_AXES, "by", "all") or (
            ranks_by and (sheet.subjects or draft.ranking or "more" in draft.signs)
        ):
            pass
        elif each and after.kind == "period" and len(draft.spans) == 1 and not draft.grain:
            if not unit or unit[0].kind != "unit":
                continue
            draft.grain = unit[0].value  # "each of the last four quarters"
            draft.dimensions.append(PERIOD)
        elif after.kind == "pick" and item.text in ("by", "par"):
            pass
        elif after.kind == "pick" or (each and (after.kind not in ("metric", "aspect") or len(draft.picks) > 1)):
            draft.signs.add("apart")
        else:
            continue
        sheet.used.add(place)


def _axis(item: Item, before: Item) -> Axis:
    axis = item.value if item.kind == "dimension" else Axis(PERIOD, item.text.endswith("s"), item.kind == "grain")
    if item.text in ("pays", "mois"):  # only the words around these tell their number
        many = before.kind in ("which", "all", "rank") and before.text.endswith(("ls", "us", "ts", "ds", "ux"))
        return axis._replace(plural=item.led(_PLURAL_ARTICLES) or (many and not before.text.endswith("plus")))
    return axis


def _verdict(sheet: Sheet, place: int, cue: int, axis: Axis) -> bool | None:
    """True for a breakdown, False for a word that only restates what is covered, None if it is neither."""
    draft, item, before, after = sheet.draft, sheet.at(place), sheet.at(cue), sheet.at(place + 1)
    if axis.adjective:
        # "Average monthly lending" is a mean over months, which no metric is.
        return None if item.kind == "grain" and before.text in ("average", "avg", "mean", "moyenne") else True
    selects = bool(sheet.find("rank", "threshold"))
    kept = [pick for pick in draft.picks if pick.dimension == axis.name and not pick.exclude]
    named = len(draft.spans if axis.name == PERIOD else kept)
    ends = sum(len(span.ends) or 1 for span in draft.spans) if "change" in draft.signs else named
    if before.kind == "number" and before.value == (ends if axis.name == PERIOD else named) and not selects:
        # "The two states" only restates those that are named.
        sheet.used.add(cue)
        return False
    link = cue - 1 if before.kind == "and" and sheet.at(cue - 1).kind == "comma" else cue
    if before.kind in ("and", "comma", "versus") and sheet.at(link - 1).kind in _AXES and draft.dimensions:
        draft.signs.discard(before.kind)
        return True
    crossed = after.kind == "by" and after.text in ("x", "by", "par") and sheet.at(place + 2).kind in _AXES
    agent = before.kind == "by" and axis.plural and item.other("word") and not selects  # "held by banks"
    if (before.kind in ("by", "split", "compare") and not agent) or crossed or after.kind in ("split", "level"):
        return True
    if axis.name == PERIOD:
        asked = (before.kind in ("which", "rank", "number", "across") and item.touching) or after.kind == "rank"
        only_axis = selects and not draft.dimensions and not sheet.find("dimension")
        return True if asked or only_axis else False if named else None
    questioned = before.kind == "which" and (axis.plural or not item.lead)
    if not axis.plural and not questioned and _is_numeric(sheet, axis.name):
        # "The highest duration" and "total duration" take it for a measure.
        measured = before.kind in ("rank", "metric", "total") or after.kind == "metric"
        return True if after.kind in ("and", "comma") or (selects and not measured) else None
    if selects or questioned:
        return True
    if axis.plural:
        return axis.name in draft.dimensions if axis.name in draft.dimensions or named else _plural(sheet, place, cue)
    refers = item.led(_POINTING) or ("#average" in draft.words and before.kind == "metric")
    return True if not refers else False if named else None


def _plural(sheet: Sheet, place: int, cue: int) -> bool:
    """A plural with no "by": "for all regions" may want each of them, or their total."""
    item, before, signs, context = sheet.at(place), sheet.at(cue), sheet.draft.signs, sheet.context
    name = item.value.name
    if any(
        other.value.name == name and sheet.at(spot - 1).kind == "by"
        for spot, other in sheet.find("dimension")
        if spot != place
    ):
        return False
    across_all = (before.kind == "all" and sheet.at(cue - 1).kind == "across") or before.text == "le ensemble"
    if across_all or (signs & {"together", "total"} and before.kind != "across"):
        return False
    if before.kind == "across" or signs & {"split", "compare", "apart"} or sheet.at(cue - 1).kind == "which":
        return True
    how_much = any(other.text in ("how much", "how many", "combien", "combien de") for other in sheet.items)
    if before.kind != "all" and not item.other("word") and not how_much:
        return True
    said = context.quote(item)
    return context.choose(
        f"Should {said} be shown one by one, or as one total?",
        f"Faut-il détailler {said}, ou donner un seul total ?",
        context.apart_or_together(name),
    )


def _is_numeric(sheet: Sheet, name: str) -> bool:
    return all(value.name.isdigit() for value in sheet.context.source.values.get(name, ()))
