"""Keeping some groups and not others: a top or bottom N, and thresholds."""

from iris_wot.questions.draft import Ranking, Sheet
from iris_wot.questions.items import Item, rewrite
from iris_wot.questions.metrics import completes_threshold

LOW = ("bottom", "smallest", "fewest")


def first_n(items: list[Item]) -> list[Item]:
    """Once periods have taken theirs, "the first ten" and "les cinq dernières agences" are rankings."""

    def rank(found: list[Item]) -> list[Item] | None:
        word = next(item for item in found if item.kind in ("ordinal", "last"))
        if word.kind == "ordinal" and word.value != 1:
            return None
        sense = "top" if word.kind == "ordinal" else "bottom"
        return [item.be("rank", sense) if item is word else item for item in found]

    # "The first three years" are the earliest, and not the highest.
    pattern = "(ordinal number | number ordinal) (?! unit) | number last (dimension | by | comma | stop)"
    return rewrite(items, pattern, rank)


def read_ranking(sheet: Sheet) -> None:
    ranks = sheet.find("rank")
    # In "top 5 by lowest rate", "top" only says that there is a cut.
    telling = [item for _, item in ranks if item.text != "top"] or [item for _, item in ranks]
    both_ends = any(sheet.at(place - 1).kind in ("and", "or", "versus") for place, _ in ranks[1:])
    if len({item.value in LOW for item in telling}) != 1 or (both_ends and len({i.value for _, i in ranks}) > 1):
        return
    ranking = Ranking(telling[-1].value)
    counts = [
        place
        for place, item in sheet.find("number")
        if place not in sheet.used and item.value >= 1
        if sheet.at(place - 1).kind in ("rank", "only")
        or sheet.at(place + 1).kind in ("rank", "dimension", "unit", "pick")
    ]
    if len({sheet.at(place).value for place in counts}) == 1:
        ranking.count = int(sheet.at(counts[0]).value)
        sheet.used.update(counts)
    elif sheet.subjects and not any(sheet.subjects.values()):
        ranking.count = 1
    elif not sheet.subjects and sheet.draft.dimensions:
        return  # "highest amount by region" may want the largest loan of each
    later = [(place, item.value.name) for place, item in sheet.find("metric") if place > ranks[0][0]]
    cued = [name for place, name in later if sheet.at(place - 1).kind in ("by", "rank")]
    if cued or len({name for _, name in later}) == 1:
        ranking.metric = cued[0] if cued else later[0][1]
    sheet.take("rank")
    sheet.draft.ranking = ranking


def read_thresholds(sheet: Sheet) -> None:
    mentions = sheet.find("metric")
    first_axis = min((place for place, _ in sheet.find("dimension", "unit", "grain")), default=-1)
    for place, item in sheet.find("threshold"):
        after = sheet.at(place + 2 if sheet.at(place + 1).kind in ("pick", "threshold") else place + 1)
        named_after = after.kind == "metric" and completes_threshold(after)
        earlier = [mention for spot, mention in mentions if spot < place]
        metric = after if named_after else earlier[-1] if earlier else mentions[0][1] if mentions else None
        if (first_axis > place and not sheet.subjects) or (not named_after and _sizes_records(sheet, place)):
            said = sheet.context.quote(item)
            sheet.context.refuse(
                f"{said} seems to select single records, and a threshold can only select groups, as in “regions whose "
                "total is over 2 million”.",
                f"{said} semble porter sur des lignes individuelles, or un seuil ne retient que des groupes, comme "
                "dans « les régions dont le total dépasse 2 millions ».",
            )
        sheet.used.add(place)
        sheet.draft.bounds.append((metric.value.name if metric else None, item.value))


def _sizes_records(sheet: Sheet, place: int) -> bool:
    """As "loans over 100,000" does, where "regions whose number of loans is over 80" does not."""
    noun = sheet.at(place - 1)
    if noun.kind != "metric" or not noun.other("counted"):
        return False
    about_groups = any(spot < place for spot in sheet.subjects) or bool(sheet.find("where"))
    measured = not noun.value.bare and (sheet.at(place - 2).kind == "metric" or "#average" in sheet.draft.words)
    return not (about_groups and measured)
