"""Periods to ranges, closed or open at one end.

Most of the words that open a range are fillers elsewhere ("to", "on", "but"). Lost, they would leave the single period,
and a wrong answer, so each is read here or refused.
"""

from functools import partial

from iris_wot.questions.context import Context
from iris_wot.questions.dates import BETWEEN, DAY, TO, Span, read_dates
from iris_wot.questions.items import GLUE, PLACING, Item, join, matches, rewrite
from iris_wot.warehouse.periods import MONTHS, add_months

_FROM = frozenset({"from", "de", "du"})
_THROUGH = frozenset({"through", "thru"})
_ORIGINS = ("since", "from", "depuis")
_STARTS = ("start", "beginning", "outset", "debut")
_UP_TO_NOW = ("to date", "up to now", "until now", "a ce jour", "jusque a present", "jusque ici")
_PARTICIPLES = ("ed", "lent", "made", "out", "written")


def read_periods(items: list[Item], context: Context) -> list[Item]:
    items, frame = read_dates(items, context)
    stepped = bool(frame) or matches(items, "grain | trend | by unit")
    for pattern, rule in (
        ("ever period", _start_of),
        ("(start | end)? period (and | until)? (start | end)? period", partial(_range, context)),
        ("ever period", _from_origin),
        ("period (and | until)? (onward | ever | now | latest | end (?! period))", _onward),
        ("period and? (stop | comma | by)", _and_on),
        ("period", partial(_through, context, [item for item in items if item.kind in ("grain", "unit")])),
        ("unit (after | before | until)? period", _one_step),
        ("period", partial(_in_steps, stepped)),
        ("(since | after | before | until | asof | by)? (start | end)* period end?", _open),
        ("word period", partial(_after_verb, context)),
        (
            "(ever | unit | grain) period | ever and period | period and (ever | now)",
            partial(_beside_all_time, context),
        ),
    ):
        items = rewrite(items, pattern, rule)
    return rewrite(items, "period", partial(_within, frame)) if frame else items


def _within(frame: Span, found: list[Item]) -> list[Item]:
    span = found[0].value
    return [found[0].be("period", span._replace(start=span.start or frame.start, end=span.end or frame.end))]


def _plain_lead(item: Item) -> tuple[str, ...]:
    return tuple(word for word in item.lead if word not in GLUE)


def _start_of(found: list[Item]) -> list[Item] | None:
    """Until "of 1996" follows, "since the start" is all time."""
    ever, period = found
    if not (ever.text.startswith(_ORIGINS) and ever.text.endswith(_STARTS) and period.touching):
        return None
    if ever.text.startswith("from"):
        return [Item("start", None, ever.text, ever.start, ever.end, (*ever.lead, "from")), period]
    return [ever.be("since"), period]


def _range(context: Context, found: list[Item]) -> list[Item] | None:
    first, last = (item for item in found if item.kind == "period")
    middle = found[found.index(first) + 1 :]
    link = middle[0]
    if not (found[0].led(BETWEEN) if link.kind == "and" else link.kind == "until" or link.led(TO)):
        return None
    if any(item.kind == "start" for item in middle):
        last = last.be("period", Span(last.value.start - DAY, last.value.start))
    if last.value.end <= first.value.start:
        said = context.quote(*found)
        context.refuse(f"{said} ends before it starts.", f"{said} finit avant de commencer.", firm=True)
    start = first.value.end - DAY if found[0].kind == "end" and found[0].led(_FROM | BETWEEN) else first.value.start
    return [join(found, "period", Span(start, last.value.end, "range", (first.value, last.value)))]


def _from_origin(found: list[Item]) -> list[Item] | None:
    """Since inception to 1996."""
    ever, period = found
    reaches = ever.text.startswith(_ORIGINS) and period.led(TO)
    return [join(found, "period", Span(None, period.value.end))] if reaches else None


def _onward(found: list[Item]) -> list[Item] | None:
    period, link, last = found[0], found[1], found[-1]
    if last.kind == "onward":
        opens = True
    elif link.kind == "and":
        opens = period.led(BETWEEN)
    elif last.kind == "ever":
        opens = period.led(_FROM) or (last.text in _UP_TO_NOW and not period.led(PLACING))
    else:
        opens = link.kind == "until" or last.led(TO)
    return [join(found, "period", Span(period.value.start, None))] if opens else None


def _and_on(found: list[Item]) -> list[Item] | None:
    """From 1996 on; 1996 and on; 1996+."""
    period, link, after = found[0], found[1], found[-1]
    on = after.lead[:1] == ("on",) and (period.led(_FROM) or link.kind == "and")
    if not (on or link.text == "+"):
        return None
    return [join(found[:-1], "period", Span(period.value.start, None)), after]


def _one_step(found: list[Item]) -> list[Item] | None:
    """The year to June 1997; the quarter before Q3."""
    unit, period = found[0], found[-1]
    span, months = period.value, MONTHS[unit.value]
    if unit.lead[-1:] != ("the",) or unit.text.endswith("s") or not (span.start and span.end) or span.note == "range":
        return None
    link = found[1].kind if len(found) == 3 else next(iter(_plain_lead(period)), "")
    ends = {"to": span.end, "until": span.end, "before": span.start}
    starts = {"from": span.start, "after": span.end}
    if link in ends:
        return [join(found, "period", Span(add_months(ends[link], -months), ends[link]))]
    return [join(found, "period", Span(starts[link], add_months(starts[link], months)))] if link in starts else None


def _in_steps(stepped: bool, found: list[Item]) -> list[Item] | None:
    """In a trend, or within a year, "from June" and "to June" are open at the other end."""
    span, lead = found[0].value, _plain_lead(found[0])
    if not (stepped and span.start and span.end) or span.note == "range" or lead not in (("from",), ("to",)):
        return None
    return [found[0].be("period", Span(span.start, None) if lead == ("from",) else Span(None, span.end))]


def _through(context: Context, steps: list[Item], found: list[Item]) -> list[Item] | None:
    """To some, "by quarter through 1998" is up to its end, and to others its four quarters."""
    (period,) = found
    span = period.value
    if not (period.led(_THROUGH) and set(period.lead) <= _THROUGH | {"to"} and span.note != "range" and span.start):
        return None
    meant = Span(None, span.end)
    if span.end and "to" not in period.lead and any(MONTHS[s.value] * 32 < (span.end - span.start).days for s in steps):
        said = context.text[period.start : period.end]
        options = {
            context.say(f"in {said}", f"en {said}"): span,
            context.say(f"up to {said}", f"jusqu'à {said}"): meant,
        }
        meant = context.choose("Is that period meant alone, or all up to it?", "Cette période, ou jusque-là ?", options)
    return [period.be("period", meant)]


def _open(found: list[Item]) -> list[Item] | None:
    period = next(item for item in found if item.kind == "period")
    span, kinds, word = period.value, {item.kind for item in found}, found[0].kind
    if len(found) == 1 or (word == "by" and found[0].text != "by"):
        return None
    if "start" in kinds and word not in ("since", "before") and not found[0].led(frozenset({"from"})):
        return None
    if word == "by" and "end" not in kinds:
        return None  # "top 5 by 1997 lending"
    made = {
        "since": Span(span.end if "end" in kinds else span.start, span.end if span.note == "range" else None),
        "start": Span(span.start, None),
        "after": Span(span.end, None),
        "before": Span(None, span.end if "end" in kinds else span.start),
        "until": Span(None, span.end),
        "by": Span(None, span.end),
        "asof": span._replace(note="asof"),
    }.get(word, span._replace(note="end"))
    return [join(found, "period", made)]


def _after_verb(context: Context, found: list[Item]) -> list[Item] | None:
    """Loans "from 1996" are that year's, and loans "granted from 1996" may be all since."""
    word, period = found
    span, lead = period.value, _plain_lead(period)
    if not (span.start and span.end) or span.note == "range":
        return None
    if lead == ("back", "to"):
        return [word, period.be("period", Span(span.start, None))]
    if lead == ("to",) and word.text.endswith(_PARTICIPLES):
        return [word, period.be("period", Span(None, span.end))]
    if lead != ("from",) or not word.text.endswith(_PARTICIPLES) or span.end > context.catalog.as_of:
        return None
    said = context.text[period.start : period.end]
    options = {context.say(f"in {said}", f"en {said}"): span}
    options[context.say(f"since {said}", f"depuis {said}")] = Span(span.start, None)
    meant = context.choose("Is that period meant alone, or all since?", "Cette période seule, ou depuis ?", options)
    return [word, period.be("period", meant)]


def _beside_all_time(context: Context, found: list[Item]) -> list[Item] | None:
    """Every year but 1996; 1996 and all time."""
    if len(found) == 3 or _plain_lead(found[-1])[-1:] == ("but",):
        said = context.quote(*found)
        context.refuse(
            f"{said} sets a period beside all time, which one question cannot. Name the periods that are wanted.",
            f"{said} mêle une période et tout l'historique. Nommez les périodes voulues.",
        )
    return None
