"""Periods in prose. A `time` names one or several, and a `when` says that something is so then. Each is a Ref."""

from datetime import date

from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.language.groups import SHARED
from iris_wot.language.periods import Days, When
from iris_wot.reports.claims.claim import whole
from iris_wot.reports.claims.prose.said import NOTHING, Ref, Time, merged
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import MONTHS, Grain

TIMES = Grammar(SHARED)
rule, words = TIMES.rule, TIMES.words

EACH_STEP = Ref(axis=PERIOD, spread="each")
CUMULATIVE = Ref(time=Time("all"), running=True)
NO_STEP = EACH_STEP._replace(tally=whole(0))

_PARTS: dict[str, Grain] = {"quarter": "quarter", "trimestre": "quarter", "half": "half", "semestre": "half"}

words(
    "during",
    en="in, for, during, over, at, on, as of, as at, in the course of, across",
    fr="en, à, au, dans, pour, sur, durant, pendant, au cours {de|du|des}, courant",
)
words("end_word", "first", en="first, opening, earliest, initial", fr="premi{er|ère|ers|ères}")
words("end_word", "last", en="last, latest, final, closing, most recent", fr="derni{er|ère|ers|ères}")
words(
    "series",
    en="{|reference |review |reporting }period, series, time frame, timeframe, window, span",
    fr="période, série",
)
words("entire", en="whole, entire, full", fr="ensemble {de|du|des}, totalité {de|du|des}")
words("previous", en="previous, prior, preceding", fr="précédent{|e}, antérieur{|e}")
words(
    "snapshot",
    en="{survey|snapshot|vintage|cohort}{|s}, reporting date, reading, observation{|s}",
    fr="millésime, relevé",
)
_GRAINS: tuple[tuple[Grain, str, str], ...] = (
    ("year", "annual, yearly", "annuel{|s|le|les}"),
    ("half", "half-yearly", "semestriel{|s|le|les}"),
    ("quarter", "quarterly", "trimestriel{|s|le|les}"),
    ("month", "monthly", "mensuel{|s|le|les}"),
)
for _grain, _english, _french in _GRAINS:
    words("periodic", _grain, en=_english, fr=_french)
words("back", 12, en="yoy, y/y, last year", fr="le an dernier, le année dernière, en glissement annuel")
words("back", 3, en="qoq, q/q")
words(
    "when",
    EACH_STEP,
    en="throughout, at all times, consistently, steadily, continuously, without a break",
    fr="constamment, régulièrement, sans interruption",
)
words("when", NO_STEP, en="at no {point|time|stage}", fr="à aucun moment")
words("when", EACH_STEP._replace(grain="year"), en="annually")


def _at(days: Days) -> Ref:
    return Ref(time=Time("at", days))


@rule(
    "time",
    "[<the>] <date>",
    en="[the] [<entire>] <date> <snapshot> | the <entire> [year | of] <date>",
    fr="[<the>] <snapshot> [de] <date>",
)
def dated(m: Match, date: When) -> Ref:
    """1997 | the third quarter | the 1997 vintage"""
    return _at(m.world.days(date))


@rule("time", en="(mid | midyear | mid year | the middle of) <year>", fr="[<the>] mi <year>")
def mid_year(m: Match, year: int) -> Ref:
    """mid-1997"""
    return _at(Days(date(year, 6, 30), date(year, 7, 1)))


@rule(
    "time", en="([the] end [of] | year end | the close of) <time> | <time> year end", fr="[<the>] fin [de | du] <time>"
)
def end_of(m: Match, time: Ref) -> Ref | None:
    """the end of 1997 | fin 1997"""
    if time.time is None or time.time.kind != "at" or time.time.days is None:
        return None
    return _at(Days(date.fromordinal(time.time.days.end.toordinal() - 1), time.time.days.end))


@rule("time", "[<the>] [<series> [of | de]] <range>", en="[the] <range> (period | inclusive | <snapshot>)")
def ranged(m: Match, range: tuple[When, When]) -> Ref:
    """1993-1998"""
    first, last = map(m.world.days, range)
    if first.end > last.start:
        raise Unfit("Its periods are not in order.")
    return Ref(time=Time("span", first, last))


@rule("time", "[<the>] <dates>", en="the <dates> <snapshot> | the years <dates>")
def several_times(m: Match, dates: tuple[When, ...]) -> Ref:
    """1996 and 1997"""
    return Ref(parts=tuple(_at(m.world.days(each)) for each in dates))


@rule(
    "time",
    en="(the | this) [<entire>] <series> [as a whole | under review | shown | covered] | "
    "(the | this | these) [<entire>] [<integer>] <grain> [period | as a whole | shown | covered | under review]",
    fr="[le <entire> | toute] (<the> | cette) <series> | [le <entire> | toute] (<the> | cette | "
    "ces) [<integer>] <grain>",
)
def the_whole_run(m: Match, grain: Grain | None = None, integer: int = 0) -> Ref:
    """the whole period | the six years | the year"""
    several = any(token.text in ("years", "quarters", "months", "annees") for token in m.tokens[m.start : m.end])
    return Ref(
        time=Time(
            "all", number=integer or int(bool(grain) and not several), grain=grain if integer or not several else None
        )
    )


@rule(
    "time",
    en="(the | its) <end_word> [<integer>] (<grain> | period | <snapshot>) [of the <series>]",
    fr="[<the>] [<integer>] <end_word> (<grain> | période)",
)
def at_one_end(m: Match, end_word: str, integer: int = 1, grain: Grain | None = None) -> Ref | None:
    """the last two years | la dernière année"""
    if m.tokens[m.end - 2].text.startswith(("first", "premier")) and grain in ("quarter", "half"):
        return None  # that is a date
    return Ref(time=Time("first" if end_word == "first" else "last", number=integer, grain=grain))


@rule("time", "<time> , <date> ,")
def named_twice(m: Match, time: Ref, date: When) -> Ref | None:
    """the first year, 1993,"""
    if time.time is None or time.time.kind not in ("first", "last") or len(m.world.parts) != 1:
        return None
    calendar, named = m.world.parts[0].calendar, dated(m, date)
    return named if calendar.agree(time.time, named.time) else None


@rule("time", en="the <previous> (<grain> | period) | the <grain> before", fr="<the> (<grain> | période) <previous>")
def the_one_before(m: Match, grain: Grain | None = None) -> Ref:
    """the previous year | l’année précédente"""
    return Ref(time=Time("back", number=MONTHS[grain] if grain else 0))


@rule(
    "earlier",
    en="(a | <integer>) <grain> (earlier | before | ago | previously) | the <grain> before | <back>",
    fr="<integer> <grain> (plus tôt | auparavant) | <back> | <the> <grain> <previous>",
)
def some_time_earlier(m: Match, integer: int = 1, grain: Grain = "month", back: int = 1) -> Ref:
    """a year earlier | deux ans plus tôt"""
    return Ref(time=Time("back", number=integer * back * MONTHS[grain]))


@rule(
    "when", "<during> <time> | <earlier>", en="in (both | each of) <both:time> | in either <either> | in <time> alone"
)
def then(
    m: Match, time: Ref = NOTHING, earlier: Ref = NOTHING, both: Ref = NOTHING, either: Ref = NOTHING
) -> Ref | None:
    """in 1997 | au premier semestre 1997 | in both 1996 and 1997"""
    if m.tokens[m.start].text == "on" and not (time.time and time.time.days and not time.time.days.months):
        return None  # "on 1996" gives a base
    if both is NOTHING:
        return merged(time, earlier, either)
    return merged(both, Ref(spread="each") if both.parts else EACH_STEP)


@rule("when", "<open_range>", en="<open_range> inclusive")
def from_and_to(m: Match, open_range: tuple[When, When]) -> Ref:
    """from 1993 to 1998 inclusive | de 1993 à 1998"""
    return ranged(m, open_range)


@rule("when", en="since <date> | from <date> (on | onward{|s})", fr="(depuis | à partir de) [<the>] <date>")
def since(m: Match, date: When) -> Ref:
    """since 1995"""
    steps = NOTHING if m.tokens[m.start].text in ("since", "depuis") else EACH_STEP
    return steps._replace(time=Time("since", m.world.days(date)))


@rule("when", en="(throughout | all through) <time>", fr="tout au long (de | du) <time>")
def throughout(m: Match, time: Ref) -> Ref:
    """throughout the period"""
    return merged(time, EACH_STEP)


@rule(
    "when",
    en="[in | at] (each | every) [single | successive] <grain> [end] [of <time>] | (a | "
    "per) <grain> | "
    "<grain> after <again:grain>",
    fr="([à] chaque | par | tous les | toutes les) <grain> | de <grain> en <again:grain>",
)
def each_step(m: Match, grain: Grain, again: Grain | None = None, time: Ref = NOTHING) -> Ref | None:
    """every single year | par an"""
    return merged(EACH_STEP._replace(grain=grain), time) if again in (None, grain) else None


@rule("when", en="over <integer> <grain>", fr="en <integer> <grain>")
def within_so_long(m: Match, integer: int, grain: Grain) -> Ref | None:
    """en six ans"""
    return (
        Ref(time=Time("all", number=integer, grain=grain))
        if integer > 1 and not any(m.world.vocabulary.numbered.values())
        else None
    )


@rule("when", en="to date | so far | cumulatively", fr="à ce jour | en cumul")
def to_date(m: Match) -> Ref | None:
    """to date

    A run of one past period does not hold all that there has been.
    """
    past = any(part.query.periods and part.summary.current.complete for part in m.world.parts)
    return None if past else CUMULATIVE


@rule("when", en="by <time>")
def by_then(m: Match, time: Ref) -> Ref | None:
    """by mid-2023"""
    stocks = m.world.measures.stocks  # of a flow it would be a running total
    return merged(time, Ref(fits=stocks)) if stocks else None


@rule(
    "when",
    en="[in] the (following | next) <grain> | (a | <integer>) <grain> later",
    fr="<the> <grain> suivant{|e} | <integer> <grain> plus tard",
)
def later(m: Match, grain: Grain, integer: int = 1) -> Ref:
    """a year later"""
    return Ref(time=Time("next", number=integer * MONTHS[grain]))


@rule("date", "<ordinal>")
def the_second(m: Match, ordinal: int) -> When | None:
    """the first quarter and the second

    It is a quarter or a half, if the sentence speaks of just one of the two.
    """
    if m.end < len(m.tokens) and m.tokens[m.end].text.rstrip("s") in _PARTS:
        return None
    grains = {_PARTS[word] for token in m.tokens if (word := token.text.rstrip("s")) in _PARTS}
    grain = grains.pop() if len(grains) == 1 else None
    return When(grain, ordinal) if grain and ordinal <= 12 // MONTHS[grain] else None


@rule("when", en="between <first:time> and <last:time> | from <first:time> to <last:time>")
def from_one_time_to_another(m: Match, first: Ref, last: Ref) -> Ref | None:
    """between the end of 1996 and the end of 1997"""
    early, late = (ref.time.days if ref.time and ref.time.kind == "at" else None for ref in (first, last))
    return Ref(time=Time("span", early, late)) if early and late and early.end <= late.start else None


@rule("when", en="(until | up to | through) <date>", fr="jusque (en | à | au) <date>")
def until(m: Match, date: When) -> Ref | None:
    """until 1997"""
    steps = m.world.parts[0].calendar.steps if len(m.world.parts) == 1 else ()
    last = m.world.days(date)
    return (
        EACH_STEP._replace(time=Time("span", Days(steps[0].start, steps[0].end), last))
        if steps and steps[0].end <= last.start
        else None
    )


@rule("time", en="[the] year end | the end of the year", fr="[<the>] fin (de année | de le année | de exercice)")
def year_end(m: Match) -> Ref | None:
    """year-end"""
    calendar = m.world.parts[0].calendar if len(m.world.parts) == 1 else None
    return end_of(m, _at(calendar.window)) if calendar and calendar.lasts("year") else None


@rule("when", "<first:when> (, | <and>) <when>")
def then_and_then(m: Match, first: Ref, when: Ref) -> Ref | None:
    """in 1995 and in 1998"""
    refs = (first, *(when.parts or (when,)))
    return (
        Ref(parts=refs)
        if all(ref.time and ref.time.kind == "at" and ref == Ref(time=ref.time) for ref in refs)
        else None
    )


@rule("either", en="<first:time> or <time>")
def one_or_the_other(m: Match, first: Ref, time: Ref) -> Ref:
    """1995 or 1998

    What is said of either is held against each, which is what a denial of it means.
    """
    return Ref(parts=(first, time), spread="any")


@rule("time", en="(the | these) <integer> (surveys | snapshots | dates | observations) | the (latest | last) count")
def the_snapshots(m: Match, integer: int = 0) -> Ref | None:
    """the three surveys"""
    steps = {len(part.calendar.steps) for part in m.world.parts}
    return Ref(time=Time("last", number=1)) if not integer else Ref(time=Time("all")) if steps == {integer} else None
