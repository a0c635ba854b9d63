"""Periods that are named outright. What `last quarter` or a missing year means is each grammar's own to say.

| Category | Value | Example |
| --- | --- | --- |
| `date` | When | `1997`, `Q4`, `the first half of 1998`, `30 June 2021`, `1997-10` |
| `range` | two Whens | `1993-1998`, `March to June 1995`; `open_range` has `from` or `between` too |
| `dates` | two Whens or more | `Q1, Q2 and Q3 1998` |
| `grain` | Grain | `quarter`, `années` |
"""

from datetime import date, timedelta
from typing import NamedTuple

from babel.dates import get_month_names

from iris_wot.language.grammar import Grammar, Match
from iris_wot.language.numbers import NUMBERS
from iris_wot.warehouse.periods import MONTHS, Grain, add_months

DAY = timedelta(days=1)


class Days(NamedTuple):
    start: date
    end: date
    """The first day after them."""

    @property
    def months(self) -> int:
        return round((self.end - self.start).days / 30.44)

    def __str__(self) -> str:
        return f"{self.start} to {self.end - DAY}"


class When(NamedTuple):
    grain: Grain
    place: int = 1
    """Within its year, from 1."""
    year: int | None = None
    day: int | None = None
    steps: int = 1
    """How many it lasts: `the first six months`."""
    fiscal: bool | None = None
    """Whether its year is the fiscal or the calendar one, if the words say. A named month is of the calendar's."""

    def days(self, year_start: int, year: int | None = None) -> Days | None:
        """In `year`, if it names none. A fiscal year is named for the one that it ends in. None for no real day."""
        month, year = 1 if self.fiscal is False else year_start, self.year or year
        try:
            start = add_months(date((year or 0) - (month > 1), month, 1), (self.place - 1) * MONTHS[self.grain])
            if self.day is None:
                return Days(start, add_months(start, self.steps * MONTHS[self.grain]))
            return Days(start.replace(day=self.day), start.replace(day=self.day) + DAY)
        except (ValueError, OverflowError):
            return None


PERIODS = Grammar(NUMBERS)
rule, words = PERIODS.rule, PERIODS.words

for _month in range(1, 13):
    _en, _fr = (
        ",".join(get_month_names(width, locale=language)[_month] for width in ("wide", "abbreviated"))
        for language in ("en", "fr")
    )
    words("month", _month, en=_en + ",sept" * (_month == 9), fr=_fr)
words("grain", "year", en="year{|s}", fr="année{|s}, an{|s}, exercice{|s}")
words("grain", "half", en="half, halves, half-year{|s}, semester{|s}", fr="semestre{|s}")
words("grain", "quarter", en="quarter{|s}", fr="trimestre{|s}")
words("grain", "month", en="month{|s}", fr="mois")
words("letter", "quarter", "q", fr="t")
words("letter", "half", "h", fr="s")
words("kind_of_year", True, "fy", en="{fiscal|financial}{| year}", fr="exercice{| fiscal}")
words("kind_of_year", False, "cy", en="calendar{| year}", fr="année {civile|calendaire}")
words("until", None, "-", en="to, through, thru, until, till, up to, through to", fr="à, au, jusque {à|au|en}")


@rule("whole_year", "[<kind_of_year>] <year>", en="year <year>", fr="année <year>")
def year(m: Match, year: int, kind_of_year: bool | None = None) -> When:
    """1997 | FY2025 | année 2022"""
    return When("year", year=year, fiscal=kind_of_year)


@rule("part", "<letter> <integer> | <integer> <letter>", en="quarter <integer>", fr="trimestre <integer>")
def lettered(m: Match, integer: int, letter: Grain = "quarter") -> When | None:
    """Q4 | 1H | T2"""
    return When(letter, integer) if 1 <= integer <= 12 // MONTHS[letter] else None


@rule("part", "<ordinal> <grain>")
def nth_part(m: Match, ordinal: int, grain: Grain) -> When | None:
    """third quarter | premier semestre"""
    return When(grain, ordinal) if grain in ("quarter", "half") and ordinal <= 12 // MONTHS[grain] else None


@rule("part", en="first <integer> <grain>", fr="<integer> premiers <grain>")
def first_steps(m: Match, integer: int, grain: Grain) -> When | None:
    """first six months | neuf premiers mois"""
    return When(grain, steps=integer) if 1 < integer < 12 // MONTHS[grain] else None


@rule("part", "<month>", en="month of <month>", fr="mois de <month>")
def month(m: Match, month: int) -> When:
    """March | mois de juin"""
    return When("month", month, fiscal=False)


@rule(
    "part",
    "(<day:integer> | <day:ordinal>) <month>",
    en="<day:ordinal> of <month> | <month> (<day:integer> | <day:ordinal>)",
)
def day(m: Match, day: int, month: int) -> When | None:
    """30 June | June 30th | 1er mars"""
    return When("month", month, day=day, fiscal=False) if 1 <= day <= 31 else None


@rule("date", "<whole_year> | <part>")
def year_or_part(m: Match, whole_year: When | None = None, part: When | None = None) -> When | None:
    """1997 | Q4"""
    return whole_year or part


@rule(
    "date",
    "<part> [, | - | /] <whole_year> | <whole_year> [-] <part>",
    en="<part> of [the] <whole_year>",
    fr="<part> de [le] <whole_year>",
)
def in_its_year(m: Match, part: When, whole_year: When) -> When | None:
    """Q4 1997 | FY1997-Q1 | June 30, 2021 | premier semestre de 1998"""
    if part.fiscal is False and whole_year.fiscal:
        return None
    return part._replace(year=whole_year.year, fiscal=whole_year.fiscal if part.fiscal is None else False)


@rule(
    "date",
    en="(last | final) [<integer>] <grain> of <whole_year>",
    fr="[<integer>] dernier{|s} <grain> [de] <whole_year>",
)
def last_of_its_year(m: Match, grain: Grain, whole_year: When, integer: int = 1) -> When | None:
    """last quarter of 1997 | deux derniers mois de 1996"""
    place = 12 // MONTHS[grain] - integer + 1
    return whole_year._replace(grain=grain, place=place, steps=integer) if place > 1 and integer else None


@rule("date", "<year> - <month:integer> [- <day:integer>] | <month:integer> / <year>")
def in_digits(m: Match, year: int, month: int, day: int | None = None) -> When | None:
    """2021-06-30 | 1997-10 | 10/1997"""
    return When("month", month, year, day, fiscal=False) if 1 <= month <= 12 and " " not in m.text else None


@rule("date", "<first:integer> / <second:integer> / <year>")
def day_and_month(m: Match, first: int, second: int, year: int) -> list[When]:
    """30/06/2021

    French has the day first. In English either may be, so `01/02/2021` has two readings.
    """
    orders = [(first, second)] + [(second, first)] * (m.language == "en")
    return [When("month", month, year, day, fiscal=False) for day, month in orders if 1 <= month <= 12]


def _dated(earlier: When, later: When) -> When:
    """`November to February 1997` starts in 1996."""
    if earlier.year or not later.year or later.grain == "year":
        return earlier
    wraps = (earlier.place - 1) * MONTHS[earlier.grain] >= later.place * MONTHS[later.grain]
    return earlier._replace(year=later.year - wraps, fiscal=later.fiscal if earlier.fiscal is None else False)


@rule(
    "range",
    "<first:date> <until> <last:date> | <first:date> . . <last:date>",
    en="<first:date> <until> the <last:date>",
)
def one_to_another(m: Match, first: When, last: When) -> tuple[When, When] | None:
    """1993-1998 | March to June 1995

    `2025-Q4` is one quarter, and no range from a year to a part of one.
    """
    is_a_label = first.grain == "year" and not last.year and any(each.text == "-" for each in m.tokens[m.start : m.end])
    return None if is_a_label else (_dated(first, last), last)


@rule("range", "<first:month> <last:date>")
def hyphenated_months(m: Match, first: int, last: When) -> tuple[When, When] | None:
    """January-March 1997"""
    joined = "-" in m.source[m.tokens[m.start].end : m.tokens[m.start + 1].start] and last.grain == "month"
    return (_dated(month(m, first), last), last) if joined else None


@rule("range", "<year> (- | /) <integer>")
def shortened_years(m: Match, year: int, integer: int) -> tuple[When, When] | None:
    """2021-23"""
    last = year // 100 * 100 + integer
    return (When("year", year=year), When("year", year=last)) if 12 < integer < 100 and last > year else None


@rule(
    "open_range",
    en="from [the] <range> | between [the] <first:date> and [the] <last:date>",
    fr="(de | du) <range> | entre [le] <first:date> et [le] <last:date>",
)
def from_one_to_another(
    m: Match, range: tuple[When, When] | None = None, first: When | None = None, last: When | None = None
) -> tuple[When, When] | None:
    """from 1993 to 1998 | entre mars et juin 1995"""
    return (_dated(first, last), last) if first and last else range


@rule("dates", "<date> , <dates>", en="<date> [,] (and | &) [the] <last:date>", fr="<date> et [le] <last:date>")
def several_dates(m: Match, date: When, last: When | None = None, dates: tuple[When, ...] = ()) -> tuple[When, ...]:
    """Q1, Q2 and Q3 1998 | 1994 et 1995"""
    later = (last,) if last else dates
    return _dated(date, later[0]), *later
