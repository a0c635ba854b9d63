"""Periods as a question means them, counted from the catalog's `as_of`. A `period` is a Span."""

from datetime import date
from typing import Any

from iris_wot.language.grammar import Match
from iris_wot.language.periods import DAY, When
from iris_wot.questions.grammar.rules import joined, phrasing, rule, words
from iris_wot.questions.request import Request, Span, signed
from iris_wot.warehouse.periods import MONTHS, Grain, add_months, containing

words("this", en="this, current", fr="ce, cet, cette")
words("last", en="last, previous, prior, past, preceding", fr="derni{er|ère|ers|ères}, précédent{|e|s|es}, passé{|e}")
words("latest", en="latest, most recent, trailing, last {full|complete}")
words("start", en="start, beginning", fr="début")
words("close", en="end, close", fr="fin, clôture")
words(
    "present",
    en="now, today, date, {|the }present, the {latest|end|end of the data}",
    fr="aujourd'hui, ce jour, maintenant",
)
words(
    "origin",
    en="inception, the {start|beginning}{| of the records| of the data| of records}, "
    "{|the |the bank's |our }records began",
    fr="le {début|origine}",
)
words(
    "to_date",
    "year",
    en="ytd, year to date, this year {so far|to date}, so far this year",
    fr="depuis le début de le année",
)
words("to_date", "quarter", en="qtd, quarter to date")
words("to_date", "month", en="mtd, month to date")


def _current(m: Match, grain: Grain, day: date | None = None) -> Span:
    found = containing(day or m.world.catalog.as_of, grain, m.world.catalog.fiscal_year_start)
    return Span(found.start, found.end)


def _dated(m: Match, when: When, until: date | None = None) -> Span | None:
    """With no year, the latest one that is complete."""
    catalog = m.world.catalog
    if when.year:
        days = when.days(catalog.fiscal_year_start)
        return Span(*days) if days else None
    until = until or catalog.as_of + DAY
    found = (when.days(catalog.fiscal_year_start, until.year + 1 - back) for back in range(6))
    return next((Span(*days, undated=(when,)) for days in found if days and days.end <= until), None)


@rule("date", "<part> [<of>] <integer>", en="<kind_of_year> <integer>")
def with_a_short_year(
    m: Match, integer: int, part: When | None = None, kind_of_year: bool | None = None
) -> When | None:
    """Feb '97 | FY97

    After a month, two digits that could be a day are one, unless an apostrophe says not.
    """
    digits, now = m.tokens[m.end - 1], m.world.catalog.as_of.year
    marked = m.source[digits.start - 1] in "'’"
    if (
        len(digits.raw) != 2
        or (m.tokens[m.end - 2].text in ("of", "de") and not marked)
        or (part and (part.day or (part.grain == "month" and integer <= 31 and not marked)))
    ):
        return None
    year = now + 1 - (now + 1 - integer) % 100
    return part._replace(year=year) if part else When("year", year=year, fiscal=kind_of_year)


words("nth", 1, en="opening")
words("nth", 2, en="latter")


@rule("point", "<date>")
def a_date(m: Match, date: When) -> Span | None:
    """Q4 1997"""
    return _dated(m, date)


@rule("point", "<this> <grain>", fr="<grain> (en cours | courant{|e}) | ce <grain> ci")
def the_current_one(m: Match, grain: Grain) -> Span:
    """this quarter | année en cours"""
    return _current(m, grain)._replace(note="current")


@rule("point", "<this> <part> | <part> [<of>] [<the>] <year:point>")
def part_of_a_relative_year(m: Match, part: When, year: Span | None = None) -> Span | None:
    """this Q4 | Q1 last year"""
    if year and (year.months != 12 or year.note not in ("current", "previous")):
        return None
    own = _dated(m, part)
    return own and own.within(year or _current(m, "year"), m.world.catalog.fiscal_year_start)


@rule("point", "(<last> | <latest>) <grain>", fr="<grain> <last>")
def the_last_one(m: Match, grain: Grain) -> list[Span]:
    """last quarter | mois dernier

    On a year's last day, `last year` may be that year or the one before. `past year` may be twelve months.
    """
    after = m.world.catalog.as_of + DAY
    start = _current(m, grain, after).start
    assert start
    last = Span(add_months(start, -MONTHS[grain]), start, "previous")
    if grain == "year" and m.tokens[m.start].text == "past":
        return list({last._replace(note=""), the_last_few(m, 12, "month")} - {None})  # type: ignore[arg-type]
    doubtful = grain == "year" and start == after and m.tokens[m.start].text not in ("latest", "most")
    return [Span(add_months(start, -24), add_months(start, -12), "previous"), last] if doubtful else [last]


@rule("period", en="(<last> | <latest>) <integer> <grain>", fr="<integer> <last> <grain>")
def the_last_few(m: Match, integer: int, grain: Grain) -> Span | None:
    """last 6 months | 4 derniers trimestres

    That many complete ones, but years include the current one.
    """
    end = _current(m, grain).end if grain == "year" else _current(m, grain, m.world.catalog.as_of + DAY).start
    return Span(add_months(end, -integer * MONTHS[grain]), end) if end and 0 < integer < 1000 else None


@rule("period", "<to_date> [<whole_year>] | <whole_year> <to_date>")
def so_far(m: Match, to_date: Grain, whole_year: When | None = None) -> Span | None:
    """YTD | YTD 1996"""
    start, end = _current(m, to_date).start, m.world.catalog.as_of + DAY
    named = _dated(m, whole_year) if whole_year else None
    if whole_year and not (to_date == "year" and named and named.start and start):
        return None
    back = 12 * (named.start.year - start.year) if named and named.start and start else 0
    return Span(add_months(start, back), add_months(end, back)) if start else None


@rule("point", "<close> [<of>] [<the>] <period>", en="year end <period> | <period> year end")
def the_end_of(m: Match, period: Span) -> Span | None:
    """end of June 1997"""
    if "year end" in m.text.lower().replace("-", " ") and period.months != 12:
        return None
    return period._replace(note="end") if period.note not in ("end", "asof", "middle") else None


@rule("point", en="(mid | middle of) <whole_year>", fr="mi <whole_year>")
def the_middle_of(m: Match, whole_year: When) -> Span | None:
    """mid-2022"""
    found = _dated(m, When("month", 6, whole_year.year, fiscal=False))
    return found and found._replace(note="middle")


@rule("period", "<point>", en="<point> (period | window)")
def at_one_point(m: Match, point: Span) -> Span:
    """1997"""
    return point


@rule("period", "<range>")
def a_range(m: Match, range: tuple[When, When]) -> Span | None:
    """1994-1996"""
    last = _dated(m, range[1])
    first = last and _dated(m, range[0], last.end)
    if first and last and range[0].year and not range[1].year:
        last = last.within(first, m.world.catalog.fiscal_year_start)
    span = _from_to(first, last)
    return span and span._replace(undated=() if range[0].year or range[1].year else range)


def _from_to(first: Span | None, last: Span | None) -> Span | None:
    if not (first and last and first.start and first.end and last.end):
        return None
    start = first.end if first.note == "end" else first.start
    ends = (first._replace(note="", undated=()), last._replace(note="", undated=()))
    if first.note == "start":
        return Span(start, last.end) if start < last.end else None
    return Span(start, last.end, ends=ends) if start < last.end and first.end <= last.end else None


@rule(
    "period",
    en="(period | years | window) [of] (<period> | <period:stretch>) | <period:period> (period | window)",
    fr="(période | années) (<period> | <period:stretch>)",
)
def called_a_period(m: Match, period: Span) -> Span:
    """period from 2021 to 2022"""
    return period


@rule("period", en="<period:point> (snapshot | survey [date] | reporting date)")
def called_a_snapshot(m: Match, period: Span) -> Span:
    """June 2022 snapshot"""
    return period


words("ending", en="ended, ending, to, ending {in|on}, ended on", fr="clos {en|le|au}, se terminant {en|le}")


@rule("period", "[<integer>] <grain> <ending> [<the>] <point>")
def ending_at(m: Match, grain: Grain, point: Span, integer: int = 1) -> Span | None:
    """year ended June 1997"""
    fits = point.end and 0 < integer < 1000 and point.months < integer * MONTHS[grain]
    return Span(add_months(point.end, -integer * MONTHS[grain]), point.end) if fits and point.end else None


words("side", -1, en="before", fr="avant, précédant")
words("side", 1, en="after", fr="après, suivant")
words("side", 0, en="from")


@rule("period", "<grain> <side> <point>")
def the_one_beside(m: Match, grain: Grain, side: int, point: Span) -> Span | None:
    """quarter before Q3 1997"""
    if not (point.start and point.end) or (side and point.months != MONTHS[grain]) or (not side and point.months == 12):
        return None
    start = add_months(point.start, side * MONTHS[grain])
    return Span(start, add_months(start, MONTHS[grain]))


@rule("opening", "[<the>] <point> | [<the>] <start> [<of>] [<the>] <point>")
def an_opening(m: Match, point: Span) -> Span:
    """the start of 1996"""
    said = {token.text for token in m.tokens[m.start : m.start + 2]}
    return point._replace(note="start") if said & {"start", "beginning", "debut"} else point


@rule(
    "stretch",
    en="(from | since) <opening> <until> [the] <last:point> | between <opening> and [the] <last:point>",
    fr="(de | du | depuis) <opening> <until> [<the>] <last:point> | entre <opening> et [<the>] <last:point>",
)
def from_one_point_to_another(m: Match, opening: Span, last: Span) -> Span | None:
    """from the start of 1997 until the end of June 1998"""
    if opening.undated and last.end:
        first = _dated(m, opening.undated[0], last.end)
        span = _from_to(first and first._replace(note=opening.note), last)
        loose = last.undated and not (opening.note or last.note)
        return span._replace(undated=opening.undated + last.undated) if span and loose else span
    return _from_to(opening, last.within(opening, m.world.catalog.fiscal_year_start))


@rule(
    "stretch",
    en="(since | starting [in | from] | [going] back to) <opening> | between <opening> and <present>"
    " | from the <start> of <opening>"
    " | [from] <opening> (on | onward{|s} | and on | and later | or later | + | <until> <present>)",
    fr="(depuis | dès | à partir <of>) <opening> | entre <opening> et <present> | de <opening> <until> <present>",
)
def since(m: Match, opening: Span) -> Span:
    """since 1996 | from January 1997 to date"""
    return Span(opening.end if opening.note == "end" else opening.start, None)


@rule(
    "stretch",
    en="[(from | since) <origin>] (until | till | up to [and including] | up until | through to) [the] <point>"
    " | (from | since) <origin> <until> [the] <point> | (through | by) [the] end of <point>",
    fr="[depuis <origin>] jusque (à | au | en) [<the>] <point>",
)
def until(m: Match, point: Span) -> Span | None:
    """up to the end of 1994

    With no year it may be the asker's own deadline.
    """
    return None if point.undated else Span(None, point.end)


@rule("stretch", en="(<side> | prior to) [the] <point>", fr="<side> [<the>] <point>")
def before_or_after(m: Match, point: Span, side: int = -1) -> Span | None:
    """before 1995"""
    if point.undated or not side or point.note == "end":
        return None
    return Span(None, point.start) if side < 0 else Span(point.end, None)


@rule("stretch", en="as (of | at) [the] <point>", fr="(à la date <of> | arrêté{|e|s|es} au) <point>")
def as_of(m: Match, point: Span) -> Span:
    """as of June 30, 2021"""
    return point if point.note == "middle" else point._replace(note="asof")


@rule("periods", "<dates>")
def listed_dates(m: Match, dates: tuple[When, ...]) -> tuple[Span, ...] | None:
    """Q1 and Q2 1998"""
    spans = tuple(filter(None, (_dated(m, when) for when in dates)))
    start = m.world.catalog.fiscal_year_start
    return tuple(span.within(spans[0], start) for span in spans) if len(spans) == len(dates) else None


@rule("periods", "(<period> | <rest:periods>) [,] <and> [<during>] [<the>] <last:period>")
def listed_periods(
    m: Match, last: Span, period: Span | None = None, rest: tuple[Span, ...] = ()
) -> tuple[Span, ...] | None:
    """1995 and in 1998"""
    spans = (*filter(None, [period]), *rest, last)
    return None if any(span.undated for span in spans) else spans


words("during", en="in, during, for, over, throughout, within, across, on, at, of, back in, over the course of")
words("during", fr="en, au, à, aux, sur, pour, pendant, durant, dans, de, du, des, au cours {de|du|des}")


@rule("when", "[<during>] [<the>] (<period> | <periods>) | <period:stretch>")
def in_a_period(m: Match, period: Span | None = None, periods: tuple[Span, ...] = ()) -> Request | None:
    """in 1997 | since 1996"""
    return Request(spans=(period,) if period else periods)


@rule("adjunct", "<when> [<only>] | <only> <when>")
def at_some_time(m: Match, when: Request) -> Request:
    """in 1997"""
    return when


@rule("modifier", en="<period> ['s] | <periods>")
def of_a_period(m: Match, period: Span | None = None, periods: tuple[Span, ...] = ()) -> Request | None:
    """1997 | last year's"""
    return in_a_period(m, period, periods)


phrasing(
    "adjunct",
    "against_a_period",
    "versus 1997 | than in 2021",
    "(<versus> | <than>) [that | those | celui | ceux] <when>",
    adds=signed("versus"),
)
words(
    "year_before",
    en="{a|one} year {earlier|ago|before}, the year before, "
    "{|the }same {period|time|quarter|month} {last year|a year ago|a year earlier}",
    fr="un an {plus tôt|auparavant}, il y a un an, "
    "{|la }même période {|de }le {an|année} {dernier|dernière|précédente}",
)
phrasing(
    "adjunct",
    "against_a_year_before",
    "versus a year ago",
    "(<versus> | <than>) <year_before>",
    adds=signed("versus", "earlier"),
)
phrasing("adjunct", "against_now", "versus today", "<versus> <present>", adds=signed("versus", "now"))
phrasing("adjunct", "a_year_before", "a year ago", "<year_before>", adds=signed("earlier"))


@rule("adjunct", en="<when> or <other:when>", fr="<when> ou <other:when>")
def in_one_or_the_other(m: Match, **parts: Any) -> Request | None:
    """in 1995 or in 1996"""
    first, second = parts.values()
    return joined(m, first, joined(m, second, signed("versus")))


words(
    "adjunct",
    signed("now"),
    en="{right|as of|as at} now, {|as of |as at }today, currently, at {present|the moment}, "
    "{in|at|as of} the {latest|most recent} {snapshot|date|data}",
    fr="actuellement, aujourd'hui, en ce moment, actuel{|s|le|les}",
)
words(
    "adjunct",
    signed("ever"),
    en="ever, so far, to date, {|of |for |over |across }all time, "
    "{|in |for |over |across }all {|the }years{| combined}, "
    "{over|for|across} the {whole|entire|full} {period|history}",
    fr="à ce jour, sur toute la période, toutes années confondues",
)
phrasing("adjunct", "since_the_start", "since inception", "(since | depuis) <origin>", adds=signed("ever"))
words(
    "adjunct",
    signed("end"),
    en="at {|the }{period end|end of the period}, {closing|ending} {figure|balance|value}{| only}",
    fr="de clôture, en fin de période",
)
words(
    "future",
    en="will, forecast{|s}, predict{|ion}, project{ed|ion}, expect{|ed}, going forward, next {year|quarter|month}",
)
words("future", fr="prévision{|s}, prévoi{r|s}, ser{a|ont}, {an|année|mois|trimestre} prochain{|e}")
phrasing("body", "as_it_is_now", "how many banks are there now", "<body> (now | maintenant)", adds=signed("now"))
