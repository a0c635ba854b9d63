"""Periods as a question means them, counted from the catalog's `as_of`. Each is a Span."""

from datetime import date

from iris_wot.language.grammar import Match
from iris_wot.language.periods import DAY, When
from iris_wot.questions.grammar.rules import rule, says, words
from iris_wot.questions.request import Span
from iris_wot.warehouse.periods import MONTHS, Grain, add_months, containing

words("this", en="this, current", fr="ce, cet, cette")
words(
    "last",
    en="last, previous, prior, past, preceding",
    fr="derni{er|ère|ers|ères}, précédent{|e|s|es}, passé{|e}, écoulé{|e|s|es}",
)
words("latest", en="latest, most recent, trailing, rolling, last {full|complete}")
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
words("nth", 1, en="opening")
words("nth", 2, en="latter")
words("grain", "year", en="yr{|s}")
words("grain", "quarter", en="qtr{|s}")
words("grain", "month", en="mth{|s}")
words("ending", en="ended, ending, to, ending {in|on}, ended on", fr="clos {en|le|au}, se terminant {en|le}")
words("side", -1, en="before", fr="avant, précédant")
words("side", 1, en="after", fr="après, suivant")
words("side", 0, en="from")


def _current(m: Match, grain: Grain, day: date | None = None) -> Span:
    found = containing(day or m.world.catalog.as_of, grain, m.world.catalog.fiscal_year_start)
    return Span(found.start, found.end)


def dated(m: Match, when: When, until: date | None = None) -> Span | None:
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


@rule("point", "<date>")
def a_date(m: Match, date: When) -> Span | None:
    """Q4 1997"""
    return dated(m, date)


@rule("point", "<this> <grain>", fr="<grain> (en cours | courant{|e}) | ce <grain> ci")
def the_current_one(m: Match, grain: Grain) -> Span:
    """this quarter | année en cours"""
    return _current(m, grain)._replace(note="current")


@rule("point", "<this> <part> | <part> [<of>] [<the>] <year:point>")
def part_of_a_relative_year(m: Match, part: When, year: Span | None = None) -> Span | None:
    """this Q4 | Q1 last year"""
    if year and (year.months != 12 or year.note not in ("current", "previous")):
        return None
    own = dated(m, part)
    return own and own.within(year or _current(m, "year"), m.world.catalog.fiscal_year_start)


@rule("point", "(<last> | <latest>) <grain>", fr="<grain> <last>")
def the_last_one(m: Match, grain: Grain) -> list[Span]:
    """last quarter | mois dernier

    On a year's last day, `last year` may be that year or the one before. `The past year` may be twelve months,
    and after `over` it is.
    """
    after = m.world.catalog.as_of + DAY
    start = _current(m, grain, after).start
    assert start
    last = Span(add_months(start, -MONTHS[grain]), start, "previous")
    if says(m, "latest", "recent") and start != after:
        return [last._replace(note="latest")]
    lead = [token.text for token in m.tokens[max(0, m.start - 2) : m.start + 1]]
    if grain == "year" and (lead[-1] == "past" or lead in (["over", "the", "last"], ["in", "the", "last"])):
        year = None if lead[:2] == ["over", "the"] else last._replace(note="")
        return [span for span in dict.fromkeys((year, the_last_few(m, 12, "month"))) if span]
    doubtful = grain == "year" and start == after and m.tokens[m.start].text not in ("latest", "most")
    return [Span(add_months(start, -24), add_months(start, -12), "previous"), last] if doubtful else [last]


@rule("period", en="(<last> | <latest>) <integer> <grain>", fr="<integer> <last> <grain>")
def the_last_few(m: Match, integer: int, grain: Grain) -> Span | None:
    """last 6 months | 4 derniers trimestres

    That many complete ones, but years include the current one. `Rolling 12-month` is a rolling total.
    """
    if says(m, "rolling", "trailing") and not m.text.endswith("s"):
        return None
    end = _current(m, grain).end if grain == "year" else _current(m, grain, m.world.catalog.as_of + DAY).start
    return Span(add_months(end, -integer * MONTHS[grain]), end) if end and 0 < integer < 1000 else None


@rule("period", "<to_date> [<whole_year>] | <whole_year> <to_date>")
def so_far(m: Match, to_date: Grain, whole_year: When | None = None) -> Span | None:
    """YTD | YTD 1996"""
    start, end = _current(m, to_date).start, m.world.catalog.as_of + DAY
    named = dated(m, whole_year) if whole_year else None
    if whole_year and not (to_date == "year" and named and named.start and start):
        return None
    back = 12 * (named.start.year - start.year) if named and named.start and start else 0
    return Span(add_months(start, back), add_months(end, back)) if start else None


@rule("point", "<close> [<of>] [<the>] <period>", en="year end <period> | <period> year end")
def the_end_of(m: Match, period: Span) -> Span | None:
    """end of June 1997"""
    if "year end" in m.text.lower().replace("-", " ") and period.months != 12:
        return None
    return period._replace(note="end") if period.note not in ("end", "asof", "middle", "latest") else None


@rule("point", en="(mid | middle of) <whole_year>", fr="mi <whole_year>")
def the_middle_of(m: Match, whole_year: When) -> Span | None:
    """mid-2022"""
    found = dated(m, When("month", 6, whole_year.year, fiscal=False))
    return found and found._replace(note="middle")


@rule(
    "period",
    "<point>",
    en="<point> (period | window) | (full year | whole of | all of) <point> | (whole | entire | full) <point:period>",
    fr="(toute le | le ensemble de) <point>",
)
def at_one_point(m: Match, point: Span) -> Span:
    """1997"""
    return point


@rule("period", "<range>")
def a_range(m: Match, range: tuple[When, When]) -> Span | None:
    """1994-1996"""
    last = dated(m, range[1])
    first = last and dated(m, range[0], last.end)
    if first and last and range[0].year and not range[1].year:
        last = last.within(first, m.world.catalog.fiscal_year_start)
    span = from_to(first, last)
    return span and span._replace(undated=() if range[0].year or range[1].year else range)


def from_to(first: Span | None, last: Span | None) -> Span | None:
    if not (first and last and first.start and first.end and last.end):
        return None
    start = first.end if first.note == "end" else first.start
    ends = (first._replace(note="", undated=()), last._replace(note="", undated=()))
    if first.note == "start":
        return Span(start, last.end) if start < last.end else None
    return Span(start, last.end, ends=ends) if start < last.end and first.end <= last.end else None


@rule(
    "period",
    en="([time] period | years | window | range | span | interval | timeframe) [of | covering] (<period> | "
    "<period:stretch>)"
    " | <period> (period | window | range | span | timeframe) | <period> inclusive",
    fr="(période | années | fenêtre | intervalle) [allant] (<period> | <period:stretch>)",
)
def called_a_period(m: Match, period: Span) -> Span:
    """period from 2021 to 2022"""
    return period


@rule("point", en="<period:point> (snapshot | survey [date] | reporting date)")
def called_a_snapshot(m: Match, period: Span) -> Span:
    """June 2022 snapshot"""
    return period


@rule("period", "[<integer>] <grain> <ending> [<the>] <point>")
def ending_at(m: Match, grain: Grain, point: Span, integer: int = 1) -> Span | None:
    """year ended June 1997"""
    fits = point.end and 0 < integer < 1000 and point.months < integer * MONTHS[grain]
    return Span(add_months(point.end, -integer * MONTHS[grain]), point.end) if fits and point.end else None


@rule("period", "<integer> <grain> (<period:stretch> | <period>)")
def so_many_steps(m: Match, integer: int, grain: Grain, period: Span) -> Span | None:
    """six months from July to December 1996"""
    return period if period.ends and period.months == integer * MONTHS[grain] else None


@rule("periods", "[<integer>] <grain> <periods>")
def called_by_their_step(
    m: Match, grain: Grain, periods: tuple[Span, ...], integer: int | None = None
) -> tuple[Span, ...] | None:
    """two years 1995 and 1996"""
    return periods if integer in (None, len(periods)) and {span.months for span in periods} == {MONTHS[grain]} else None


@rule("period", "<grain> <side> <point>")
def the_one_beside(m: Match, grain: Grain, side: int, point: Span) -> Span | None:
    """quarter before Q3 1997"""
    if not (point.start and point.end) or (side and point.months != MONTHS[grain]) or (not side and point.months == 12):
        return None
    start = add_months(point.start, side * MONTHS[grain])
    return Span(start, add_months(start, MONTHS[grain]))
